/* handler.h: the handler of the sampling signal, which turns a timer or a counter into a sample. */
#pragma once
#include <stdbool.h>

/* Takes the signal if the settings call for it, and gives each thread its timers from now on. */
void sampler_start(void);

/* Takes the signal if that is still to do. False if the program has a handler for it. */
bool sampler_take_signal(void);
