/* transform.h: functions from profiles to a profile. Each frees the profiles that it is given, and
 * returns NULL on failure. `options` say how much detail the result keeps. */
#pragma once
#include "base/error.h"
#include "profile/load_options.h"
#include "profile/timeline.h"

/* What happened after the snapshot. Load both with `threads_apart` and `keep_tids`. */
struct profile *profile_subtract(struct profile *profile, struct profile *snapshot,
                                 const struct load_options *options, struct error *error);

/* The counts of one run with the samples of another, which ran without hooks. */
struct profile *profile_borrow_time(struct profile *counted, struct profile *timed,
                                    const struct load_options *options, struct error *error);

/* Inlined functions get rows and frames of their own. Load the profile with `site_lines`. */
struct profile *profile_expand_inlines(struct profile *profile, const struct load_options *options,
                                       struct error *error);

/* The samples of part of the run, and no counts. Load the profile with `timeline`. */
struct profile *profile_during(struct profile *profile, struct time_range range,
                               const struct load_options *options, struct error *error);

/* Zero keeps everything, with the events in their usual order. */
struct slice {
    struct words threads; /* Globs for names or ids. Load the profile with `threads_apart`. */
    struct words events;  /* Names or comma-separated lists of them, in any letter case. */
    const struct profile *events_of; /* In place of `events`: those that this profile has too. */
};

/* Only some threads and events. Percentages stay those of all threads. The events "calls" and
 * "call_seqs" are made from the contexts. */
struct profile *profile_slice(struct profile *profile, const struct slice *slice,
                              const struct load_options *options, struct error *error);
