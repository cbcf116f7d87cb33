/* handler.h: the handler of the timers' and counters' signals, which turns them into samples. */
#pragma once

/* Takes the signal if the settings call for it, and gives each thread its timers from now on. */
void sampler_start(void);
