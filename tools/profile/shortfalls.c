#include "profile/shortfalls.h"

/* By Linux's numbers. */
const struct spare_signal spare_signals[SPARE_SIGNALS] = {
    {"VTALRM", 26}, {"STKFLT", 16}, {"PWR", 30}, {"RTMAX-1", 63}};

struct shortfall profile_shortfall(const struct profile *profile, uint32_t event, uint64_t cause)
{
    for (size_t i = 0; i < profile->shortfalls.count; i++) {
        const struct shortfall *row = &profile->shortfalls.items[i];
        if (row->event == event && row->cause == cause)
            return *row;
    }
    return (struct shortfall){0};
}

/* The causes can come to more than the clock leaves for them: a pause is noticed a sample late. */
static void settle_event(struct profile *profile, uint32_t id)
{
    struct event *event = &profile->events.items[id];
    double sum = 0;
    for (uint64_t cause = 0; cause < CPROF_CAUSES; cause++)
        sum += (double)profile_shortfall(profile, id, cause).amount;
    if (!event->is_time)
        event->unsampled = sum < (double)INT64_MAX ? (uint64_t)sum : INT64_MAX;
    for (size_t i = 0; sum > (double)event->unsampled && i < profile->shortfalls.count; i++) {
        struct shortfall *row = &profile->shortfalls.items[i];
        if (row->event == id && row->cause < CPROF_CAUSES)
            row->amount = (uint64_t)((double)row->amount / sum * (double)event->unsampled);
    }
}

void settle_shortfalls(struct profile *profile)
{
    for (uint32_t id = 0; id < profile->events.count; id++)
        settle_event(profile, id);
}

const char *cause_name(enum cprof_cause cause)
{
    static const char *const names[CPROF_CAUSES] = {[CPROF_CAUSE_THREAD_ENDED] =
                                                        "after-last-sample",
                                                    [CPROF_CAUSE_SIGNAL_BLOCKED] = "signal-blocked",
                                                    [CPROF_CAUSE_SIGNAL_TAKEN] = "signal-taken",
                                                    [CPROF_CAUSE_NO_TIMER] = "no-timer",
                                                    [CPROF_CAUSE_SANDBOX] = "sandbox",
                                                    [CPROF_CAUSE_TURNED_OFF] = "sampling-off",
                                                    [CPROF_CAUSE_WALL_THREAD] = "wall-thread",
                                                    [CPROF_CAUSE_BETWEEN_TICKS] = "between-ticks",
                                                    [CPROF_CAUSE_IN_KERNEL] = "in-kernel",
                                                    [CPROF_CAUSE_THROTTLED] = "throttled",
                                                    [CPROF_CAUSE_MULTIPLEXED] = "multiplexed"};
    return names[cause];
}
