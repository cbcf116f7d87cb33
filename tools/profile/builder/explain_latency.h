/* explain_latency.h: notes on what CPROF_LATENCY asked for and did not get. Any process may have
 * matched a glob or called a function, so they follow from the sum. */
#pragma once
#include "profile/profile.h"

void explain_latency(struct profile *profile);
