/* signals.h: the signals that the runtime uses, and what the program thinks it did to them. */
#pragma once
#include <signal.h>
#include <stdbool.h>

#include "base/system.h"

typedef void signal_action(int number, siginfo_t *info, void *context);

/* Takes the signal that CPROF_TOGGLE names, if any. */
void signals_take_toggle(signal_action *handler);

bool signals_are_ours(int number);

/* sigaction as the program sees it. Setting one of our signals to SIG_DFL or SIG_IGN is only noted,
 * or the next sample would kill it. Giving it a handler makes the signal the program's. */
int signals_set_action(int number, const struct sigaction *action, struct sigaction *old);

/* Takes the sampling signal if that is still to do. False if the program has a handler for it.
 * `lost` is called if the program installs one later. */
bool signals_take_sampling(signal_action *handler, void (*lost)(void));

/* The sampling signal, while it is ours. */
signal_mask signals_sampling(void);

/* Whether any handler of the program's runs with the sampling signal blocked. Slow. */
bool signals_handler_blocks_sampling(void);

/* For a signal that reached our handler but was not ours: does what the program asked for. */
void signals_pass_on(int number);
