/* rhythm.h: notices a thread that runs in step with the kernel's tick.
 *
 * A CPU timer can fire only at a tick. If a loop wakes by the clock, the ticks find it at the same
 * few points of each round, and the rest of the round is never sampled. The sign of that is work
 * that comes in bursts, with the same number of ticks between them again and again. On a busy
 * machine the bursts are less regular, but the ticks still find the thread more or less often than
 * its CPU time says they should. And there a thread that wakes often gets its processor at a tick,
 * so that the next one never finds it at the start of its work. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { RHYTHM_LAGS = 6 }; /* At 60 Hz, the gaps repeat every sixth round. */

/* The times that a thread has left its processor. */
struct switches {
    uint64_t sleeps, preemptions;
};

/* Zero is a thread that has had no samples. */
struct rhythm {
    uint64_t last_ns, burst_ns;  /* When the last sample was, and the last burst began. */
    uint32_t gaps[RHYTHM_LAGS];  /* Ticks from burst to burst, the latest first. */
    uint8_t scores[RHYTHM_LAGS]; /* How well they have repeated at each lag. */
    uint8_t polls;               /* A bit for each recent sample that found it polling the clock. */
    uint16_t woke, was_preempted;            /* Likewise, for what came just before it. */
    int64_t recent_cpu_ns, recent_excess_ns; /* Over bursts; the second is CPU time less ticks. */
};

/* A timer's sample. */
struct beat {
    uint64_t now_ns, tick_ns;
    uint64_t cpu_ns, ticked_ns; /* Since the last one. The second counts whole ticks. */
    struct switches switches;   /* Likewise. */
    bool polls_clock;
};

enum rhythm_verdict { RHYTHM_NONE, RHYTHM_SUSPECT, RHYTHM_IN_STEP };

enum rhythm_verdict rhythm_add(struct rhythm *rhythm, const struct beat *beat);
