#include "sample/events.h"

#include "base/settings.h"
#include "base/system.h"
#include "base/warn.h"
#include "file/store.h"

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
    if (settings.unwind)
        or_relaxed(&stored_process->flags, CPROF_PROCESS_UNWOUND);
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
        warn("no ", event_type(kind)->name, " event: ", reason);
}

bool event_available(enum cprof_event_kind kind)
{
    return event_wanted(kind) && !load_relaxed(&refusals[kind]);
}
