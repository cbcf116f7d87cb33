#include "sample/events.h"

#include "base/system.h"
#include "base/warn.h"
#include "file/store.h"
#include "process/settings.h"
#include "sample/perf_abi.h"

/* Periods are prime, so that samples don't fall in step with a loop. The kernel starts a fault
 * again if a signal is pending, so with a signal for every fault it would never finish. */
const struct event_type event_types[CPROF_EVENT_KINDS] = {
    [CPROF_EVENT_CPU] = {"cpu", 0, 0, PERF_SOFTWARE, PERF_TASK_CLOCK},
    [CPROF_EVENT_WALL] = {"wall", 0, 0, 0, 0},
    [CPROF_EVENT_HEAP] = {"heap", 0, 0, 0, 0},
    [CPROF_EVENT_PAGE_FAULTS] = {"page-faults", 53, 2, PERF_SOFTWARE, PERF_PAGE_FAULTS},
    [CPROF_EVENT_CYCLES] = {"cycles", 10000019, 100000, PERF_HARDWARE, PERF_CYCLES},
    [CPROF_EVENT_INSTRUCTIONS] = {"instructions", 10000019, 100000, PERF_HARDWARE,
                                  PERF_INSTRUCTIONS},
    [CPROF_EVENT_CACHE_MISSES] = {"cache-misses", 10007, 1000, PERF_HARDWARE, PERF_CACHE_MISSES},
    [CPROF_EVENT_BRANCH_MISSES] = {"branch-misses", 20011, 1000, PERF_HARDWARE, PERF_BRANCH_MISSES},
};

static struct cprof_event *records[CPROF_EVENT_KINDS];
static const char *refusals[CPROF_EVENT_KINDS]; /* A forked child keeps them. */

static void write_refusal(enum cprof_event_kind kind)
{
    if (records[kind])
        store_relaxed(&records[kind]->unavailable,
                      refusals[kind] ? store_string(refusals[kind]) : 0);
}

void events_record(void)
{
    struct item_list list = ITEM_LIST(CPROF_TAG_EVENT, struct cprof_event);
    for (enum cprof_event_kind kind = 0; kind < CPROF_EVENT_KINDS; kind++) {
        records[kind] = event_wanted(kind) ? list_reserve(&list, NULL) : NULL;
        if (!records[kind])
            continue;
        *records[kind] = (struct cprof_event){.kind = kind, .period = settings.periods[kind]};
        write_refusal(kind);
        list_commit(&list);
    }
}

void event_refuse(enum cprof_event_kind kind, const char *reason, bool loudly)
{
    if (!event_available(kind))
        return;
    store_relaxed(&refusals[kind], reason);
    write_refusal(kind);
    if (loudly)
        warn("no ", event_types[kind].name, " event: ", reason);
}

void event_allow(enum cprof_event_kind kind)
{
    store_relaxed(&refusals[kind], NULL);
    write_refusal(kind);
}

bool event_available(enum cprof_event_kind kind)
{
    return event_wanted(kind) && !load_relaxed(&refusals[kind]);
}
