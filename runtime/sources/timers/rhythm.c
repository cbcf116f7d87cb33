#include "sources/timers/rhythm.h"

#include <stddef.h>

enum { SUSPECT_SCORE = 5, SURE_SCORE = 12, TOP_SCORE = 24, MISS_PENALTY = 3 };
enum { LONGEST_ROUND_TICKS = 256, SHORTEST_ROUND_NS = 200000, MOSTLY_POLLS = 6 };

static bool could_be_round(const struct rhythm *rhythm, const struct beat *beat, uint64_t gap)
{
    /* A thread that is nearly always running meets every tick, whatever its timing. One that wakes
     * thousands of times a second is not steady enough to stay in step. */
    if (gap <= 1 && beat->cpu_ns > beat->tick_ns / 5 * 4)
        return false;
    return gap <= LONGEST_ROUND_TICKS &&
           beat->sleeps <= (beat->now_ns - rhythm->last_ns) / SHORTEST_ROUND_NS;
}

static void add_burst(struct rhythm *rhythm, const struct beat *beat)
{
    const uint64_t ticks = (beat->now_ns - rhythm->burst_ns + beat->tick_ns / 2) / beat->tick_ns;
    const uint32_t gap = could_be_round(rhythm, beat, ticks) ? (uint32_t)ticks : 0;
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

static enum rhythm_verdict verdict(const struct rhythm *rhythm, const struct beat *beat)
{
    unsigned polls = 0, best = 0;
    for (unsigned bits = rhythm->polls; bits; bits >>= 1)
        polls += bits & 1;
    /* Where the ticks see little but the waiting, there are no bursts to go by. */
    if (polls >= MOSTLY_POLLS)
        return RHYTHM_IN_STEP;
    if (beat->now_ns - rhythm->burst_ns > LONGEST_ROUND_TICKS * beat->tick_ns)
        return RHYTHM_NONE;
    for (size_t lag = 0; lag < RHYTHM_LAGS; lag++)
        best = rhythm->scores[lag] > best ? rhythm->scores[lag] : best;
    return best >= SURE_SCORE      ? RHYTHM_IN_STEP
           : best >= SUSPECT_SCORE ? RHYTHM_SUSPECT
                                   : RHYTHM_NONE;
}

enum rhythm_verdict rhythm_add(struct rhythm *rhythm, const struct beat *beat)
{
    const bool has_waited = beat->sleeps || rhythm->polls & 1;
    if (has_waited && !beat->polls_clock)
        add_burst(rhythm, beat);
    rhythm->polls = (uint8_t)(rhythm->polls << 1 | beat->polls_clock);
    rhythm->last_ns = beat->now_ns;
    return verdict(rhythm, beat);
}
