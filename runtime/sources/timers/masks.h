/* masks.h: a thread's blocked and pending signals, as the program should see them.
 *
 * Thread pools start their workers with every signal blocked, and those would never be sampled. In
 * such a thread our signals are "hidden": really unblocked, while the program is told that they are
 * blocked. If one arrives there that is not a sample, it is blocked after all and sent again. */
#pragma once
#include <signal.h>
#include <stdbool.h>
#include <string.h>

#include "base/system.h"

enum { LAST_SIGNAL = 8 * sizeof(signal_mask) };

/* libc's set starts with the kernel's, and the rest is unused. */
static inline signal_mask mask_of(const sigset_t *set)
{
    signal_mask mask;
    memcpy(&mask, set, sizeof mask);
    return mask;
}

static inline void set_add(sigset_t *set, signal_mask signals)
{
    memcpy(set, &(signal_mask){mask_of(set) | signals}, sizeof signals);
}

static inline void set_remove(sigset_t *set, signal_mask signals)
{
    memcpy(set, &(signal_mask){mask_of(set) & ~signals}, sizeof signals);
}

/* Of the calling thread. */
extern _Thread_local signal_mask hidden_signals __attribute__((tls_model("initial-exec")));

/* Set while a static program's own change of mask is being made, by the runtime's code. */
extern _Thread_local volatile bool mask_is_programs __attribute__((tls_model("initial-exec")));

/* For a new thread, whose creator had `inherited` hidden. */
void masks_start_thread(signal_mask inherited, signal_mask ours);

/* In a handler: a thread that has signals hidden also hides those that were claimed since. */
void masks_hide_more(ucontext_t *context, signal_mask ours);

/* Whether any thread has ever had a signal hidden. */
bool masks_any_hidden(void);

/* In a handler, for a signal that is not a sample. False unless the thread has it hidden. */
bool masks_send_back(int number, const siginfo_t *info, ucontext_t *context);

/* Our timers' signals carry the address of this. */
extern const char timer_mark;

/* For one of our signals: whether a timer or counter of ours sent it. */
static inline bool signal_is_sample(const siginfo_t *info)
{
    return info->si_code == SI_TIMER ? info->si_value.sival_ptr == &timer_mark
                                     : info->si_code == POLL_IN || info->si_code == POLL_HUP;
}

/* Discards the calling thread's pending samples. Returns which of `ours` the program has pending.
 */
signal_mask masks_discard_samples(signal_mask ours);
