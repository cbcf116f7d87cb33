#include "sample/unsampled.h"

#include "base/fork.h"
#include "base/recording.h"
#include "base/settings.h"
#include "file/store.h"

static struct cprof_sampling *records[CPROF_EVENT_KINDS] RESET_ON_FORK;
static uint64_t handled_signals, blocked_signals; /* A forked child keeps them. */

static void write_signals(void)
{
    for (enum cprof_event_kind kind = 0; kind < CPROF_EVENT_KINDS; kind++) {
        if (!records[kind])
            continue;
        or_relaxed(&records[kind]->handled_signals, load_relaxed(&handled_signals));
        or_relaxed(&records[kind]->blocked_signals, load_relaxed(&blocked_signals));
    }
}

void unsampled_begin(void)
{
    struct item_list list = ITEM_LIST(CPROF_TAG_SAMPLING, struct cprof_sampling);
    for (enum cprof_event_kind kind = 0; kind < CPROF_EVENT_KINDS; kind++) {
        records[kind] = event_wanted(kind) ? list_reserve(&list, NULL) : NULL;
        if (!records[kind])
            continue;
        *records[kind] = (struct cprof_sampling){.event = kind};
        list_commit(&list);
    }
    write_signals();
}

void unsampled_add(enum cprof_event_kind kind, enum cprof_cause cause, uint64_t amount)
{
    if (records[kind] && amount && !is_paused())
        add_relaxed(&records[kind]->unsampled[cause], amount);
}

uint64_t unsampled_take_leftovers(uint64_t wanted)
{
    if (!records[CPROF_EVENT_CPU])
        return 0;
    uint64_t *leftovers = &records[CPROF_EVENT_CPU]->unsampled[CPROF_CAUSE_THREAD_ENDED];
    uint64_t had = load_relaxed(leftovers), taken;
    do
        taken = wanted < had ? wanted : had;
    while (!__atomic_compare_exchange_n(leftovers, &had, had - taken, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED));
    return taken;
}

void unsampled_add_in_step(uint64_t ns)
{
    if (records[CPROF_EVENT_CPU])
        add_relaxed(&records[CPROF_EVENT_CPU]->in_step_ns, ns);
}

void unsampled_no_counter(enum cprof_event_kind kind, int error)
{
    if (!records[kind])
        return;
    store_relaxed(&records[kind]->counter_error, (uint32_t)-error);
    add_relaxed(&records[kind]->threads_without_counter, 1);
}

void unsampled_saw_signals(uint64_t handled, uint64_t blocked)
{
    if (!(handled & ~load_relaxed(&handled_signals)) &&
        !(blocked & ~load_relaxed(&blocked_signals)))
        return;
    fork_notice();
    or_relaxed(&handled_signals, handled);
    or_relaxed(&blocked_signals, blocked);
    write_signals();
}

uint64_t unsampled_blocked_signals(void)
{
    return load_relaxed(&blocked_signals);
}
