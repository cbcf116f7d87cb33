/* ledger.h: gives each nanosecond of a thread's CPU clock to one sample, or to one reason why there
 * was none. That is what makes sampled and unsampled time add up to the time used. */
#pragma once
#include <stdint.h>

struct ledger {
    uint64_t booked; /* The reading of the clock up to which all time has been given out. */
};

static inline uint64_t ledger_balance(const struct ledger *ledger, uint64_t clock)
{
    return clock > ledger->booked ? clock - ledger->booked : 0;
}

/* Gives out `wanted`, or as much as there is. */
static inline uint64_t ledger_take(struct ledger *ledger, uint64_t clock, uint64_t wanted)
{
    const uint64_t balance = ledger_balance(ledger, clock);
    const uint64_t taken = wanted < balance ? wanted : balance;
    ledger->booked += taken;
    return taken;
}

static inline uint64_t ledger_take_all(struct ledger *ledger, uint64_t clock)
{
    return ledger_take(ledger, clock, UINT64_MAX);
}

/* The weight of a timer's sample. Samples should weigh the same: in a thread that sleeps, the time
 * since the last sample is shortest for the functions that run least, which would come out too
 * low. So up to a period is kept back for later samples, and only what exceeds that is added. */
static inline uint64_t ledger_take_period(struct ledger *ledger, uint64_t clock, uint64_t period)
{
    const uint64_t balance = ledger_balance(ledger, clock);
    return ledger_take(ledger, clock, balance > 2 * period ? balance - period : period);
}
