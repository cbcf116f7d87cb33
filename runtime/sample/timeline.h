/* timeline.h: when each sample was taken, within CPROF_TIMELINE_MB. See struct cprof_moment.
 *
 * Each entry is born with a rank, and lasts until the timeline's level passes it. When there is no
 * room the level goes up by one, which frees about every second entry of each thread, all along the
 * run. Nothing is moved or rewritten, so the file stays valid at every instant. */
#pragma once
#include "cprof_sampling.h"

/* One thread's samples of one event. One writer at a time. Zero is a new one. */
struct timeline_stream {
    struct cprof_moment *entry; /* Of the latest run of samples with one item; NULL if not kept. */
    uint64_t start_ns, end_ns, value;
    uint64_t runs;
    cprof_ref item;
    uint8_t chance_rank;
};

/* For each profile. Times count from this reading of CLOCK_MONOTONIC. */
void timeline_begin(uint64_t origin_ns);

/* Nanoseconds on the timeline, for a reading of CLOCK_MONOTONIC. */
uint64_t timeline_elapsed(uint64_t now_ns);

/* `value` has just been added to the sample item `item`, which may be 0 for none. `now_ns` is on
 * CLOCK_MONOTONIC. The same item again only makes its entry longer, and takes no lock. */
void timeline_add(struct timeline_stream *stream, enum cprof_event_kind event, cprof_ref item,
                  uint64_t now_ns, uint64_t value);
