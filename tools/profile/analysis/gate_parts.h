/* gate_parts.h: what the tests of counts and of events share. */
#pragma once
#include "profile/analysis/diff.h"

/* Whether there is a base, and both it and the profile are of whole runs. */
bool runs_are_whole(const struct profile *profile, struct error *reason);

/* Whether both have counts; with a glob, for some function that matches it. NULL is for any. */
bool has_counts_to_gate(const struct profile *profile, const char *glob);

/* Only growth fails. `reason` is set either way. */
enum verdict judge_growth(const char *what, int64_t before, int64_t now, double percent,
                          struct error *reason);

/* A measure of how badly a figure grew, for choosing the one to report. */
double relative_growth(double before, double now);
