/* signals.h: the signals that the runtime claims, and what the program thinks it did to them.
 *
 * Timers send CPROF_SIGNAL. Counters send SIGURG, for two reasons. At an exec the kernel discards a
 * timer's pending signal but not a counter's, and SIGURG does a program no harm by default. And a
 * real-time signal from a counter turns into SIGIO when the queue is full. */
#pragma once
#include <signal.h>
#include <stdbool.h>

#include "base/system.h"

typedef void signal_action(int number, siginfo_t *info, void *context);

/* For a call that a wrapper makes in the program's name, and that its sandbox should judge. */
#define sys_for_program(...) FOR_PROGRAM_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0)
#define FOR_PROGRAM_PADDED(number, a, b, c, d, e, ...)                                             \
    arch_syscall(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), 0)

enum claim_name { CLAIM_TIMERS, CLAIM_COUNTERS, CLAIM_TOGGLE, CLAIMS };

/* Installs the handler if that is still to do. False if the program has its own. `lost` is called
 * if the program installs one later. */
bool signals_claim(enum claim_name name, int number, signal_action *handler, void (*lost)(void));

/* The signals of timers and counters, while they are ours. */
signal_mask signals_sampling(void);

bool signals_are_ours(int number);

/* sigaction as the program sees it. Setting one of our signals to SIG_DFL or SIG_IGN is only noted,
 * or the next sample would kill it. Giving it a handler makes the signal the program's. */
int signals_set_action(int number, const struct sigaction *action, struct sigaction *old);

/* For an action that is set through libc directly. */
void signals_saw_action(int number, void (*handler)(int));

/* For a signal that reached our handler but is not a sample: does what the program asked for. */
void signals_pass_on(int number, const siginfo_t *info, ucontext_t *context);

/* For a sigaltstack with room for one signal but not two: blocks samples during the program's
 * SA_ONSTACK handlers, from now on. */
void signals_keep_out_of_handlers(void);

/* The signals that the program handles, and those that are blocked along with ours while one of its
 * handlers runs. Slow. */
struct handled_signals {
    signal_mask handled, blocked;
};

struct handled_signals signals_survey(void);

/* An exec passes SIG_IGN on, so for its duration what the program ignores is really ignored. */
void signals_set_for_exec(bool starting);
