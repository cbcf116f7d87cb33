#include "sources/timers/rhythm.h"

#include <stddef.h>

enum { SUSPECT_SCORE = 5, SURE_SCORE = 12, TOP_SCORE = 24, MISS_PENALTY = 3 };
enum { LONGEST_ROUND_TICKS = 256, SHORTEST_ROUND_NS = 200000, OFTEN_POLLS = 3, MOSTLY_POLLS = 6 };
enum { RECENT_TICKS = 256, SUSPECT_VARIANCES = 4, SURE_VARIANCES = 12 };
/* Of 16 samples. A thread that sleeps more often between two would pay too much for a counter. */
enum { SUSPECT_CROWD = 4, SURE_CROWD = 6, FEW_SLEEPS = 8 };

/* A thread that wakes many thousand times a second is not steady enough to stay in step. */
static bool is_unhurried(const struct rhythm *rhythm, const struct beat *beat)
{
    return beat->switches.sleeps <= (beat->now_ns - rhythm->last_ns) / SHORTEST_ROUND_NS;
}

static bool could_be_round(const struct beat *beat, uint64_t gap)
{
    /* A thread that is nearly always running meets every tick, whatever its timing. */
    return gap <= LONGEST_ROUND_TICKS && (gap > 1 || beat->cpu_ns <= beat->tick_ns / 5 * 4);
}

static void add_burst(struct rhythm *rhythm, const struct beat *beat)
{
    const uint64_t ticks = (beat->now_ns - rhythm->burst_ns + beat->tick_ns / 2) / beat->tick_ns;
    const uint32_t gap =
        is_unhurried(rhythm, beat) && could_be_round(beat, ticks) ? (uint32_t)ticks : 0;
    for (size_t lag = RHYTHM_LAGS; lag-- > 0;) {
        uint8_t *score = &rhythm->scores[lag];
        if (gap && gap == rhythm->gaps[lag])
            *score = (uint8_t)(*score + (*score < TOP_SCORE));
        else
            *score = *score > MISS_PENALTY ? (uint8_t)(*score - MISS_PENALTY) : 0;
        rhythm->gaps[lag] = lag ? rhythm->gaps[lag - 1] : gap;
    }
    rhythm->burst_ns = beat->now_ns;
}

static void add_ticks(struct rhythm *rhythm, const struct beat *beat)
{
    rhythm->recent_cpu_ns += (int64_t)beat->cpu_ns;
    rhythm->recent_excess_ns += (int64_t)(beat->cpu_ns - beat->ticked_ns);
    if ((uint64_t)rhythm->recent_cpu_ns > RECENT_TICKS * beat->tick_ns) {
        rhythm->recent_cpu_ns /= 2;
        rhythm->recent_excess_ns /= 2;
    }
}

/* By chance, n ticks' worth of CPU time meets n ticks, with a variance of at most n. */
static bool ticks_stray(const struct rhythm *rhythm, uint64_t tick_ns, int64_t variances)
{
    const int64_t excess = rhythm->recent_excess_ns / (int64_t)tick_ns;
    return excess * excess > variances * (1 + rhythm->recent_cpu_ns / (int64_t)tick_ns);
}

static unsigned ones(unsigned bits)
{
    unsigned count = 0;
    for (; bits; bits >>= 1)
        count += bits & 1;
    return count;
}

static bool wakes_in_a_crowd(const struct rhythm *rhythm, unsigned samples)
{
    return ones(rhythm->woke) >= samples && ones(rhythm->was_preempted) >= samples;
}

static enum rhythm_verdict verdict(const struct rhythm *rhythm, const struct beat *beat)
{
    const unsigned polls = ones(rhythm->polls);
    unsigned best = 0;
    /* Where the ticks see little but the waiting, there are no bursts to go by. */
    if (polls >= MOSTLY_POLLS)
        return RHYTHM_IN_STEP;
    if (beat->now_ns - rhythm->burst_ns > LONGEST_ROUND_TICKS * beat->tick_ns)
        return polls >= OFTEN_POLLS ? RHYTHM_SUSPECT : RHYTHM_NONE;
    for (size_t lag = 0; lag < RHYTHM_LAGS; lag++)
        best = rhythm->scores[lag] > best ? rhythm->scores[lag] : best;
    if (best >= SURE_SCORE || ticks_stray(rhythm, beat->tick_ns, SURE_VARIANCES) ||
        wakes_in_a_crowd(rhythm, SURE_CROWD))
        return RHYTHM_IN_STEP;
    return polls >= OFTEN_POLLS || best >= SUSPECT_SCORE ||
                   ticks_stray(rhythm, beat->tick_ns, SUSPECT_VARIANCES) ||
                   wakes_in_a_crowd(rhythm, SUSPECT_CROWD)
               ? RHYTHM_SUSPECT
               : RHYTHM_NONE;
}

enum rhythm_verdict rhythm_add(struct rhythm *rhythm, const struct beat *beat)
{
    const bool has_waited = beat->switches.sleeps || rhythm->polls & 1;
    if (has_waited && !beat->polls_clock)
        add_burst(rhythm, beat);
    if (beat->switches.sleeps && rhythm->last_ns && is_unhurried(rhythm, beat))
        add_ticks(rhythm, beat);
    rhythm->polls = (uint8_t)(rhythm->polls << 1 | beat->polls_clock);
    const bool woke = beat->switches.sleeps && beat->switches.sleeps <= FEW_SLEEPS;
    rhythm->woke = (uint16_t)(rhythm->woke << 1 | woke);
    rhythm->was_preempted = (uint16_t)(rhythm->was_preempted << 1 | !!beat->switches.preemptions);
    rhythm->last_ns = beat->now_ns;
    return verdict(rhythm, beat);
}
