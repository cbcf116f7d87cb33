/* subtract.c: --since. A snapshot's figures go into the sum with a minus sign. */
#include "profile/transform/copy.h"
#include "profile/transform/transform.h"

#include <inttypes.h>

static uint64_t less(uint64_t whole, uint64_t part)
{
    return whole > part ? whole - part : 0;
}

/* A file has the time of its last sample, which for an idle process is long before it was copied.
 */
static uint64_t elapsed_at(const struct process *snapshot, const struct process *process)
{
    const uint64_t copied = less(snapshot->copied_ns, snapshot->start_ns);
    const bool is_copy = snapshot->ended == ENDED_UNFINISHED && !snapshot->is_snapshot;
    return is_copy && copied > snapshot->wall_ns && copied <= process->wall_ns ? copied
                                                                               : snapshot->wall_ns;
}

static void subtract_process(struct process *process, const struct process *snapshot)
{
    const uint64_t elapsed = elapsed_at(snapshot, process);
    process->was_subtracted = true;
    process->start_ns += elapsed;
    process->timeline_ns += elapsed;
    process->wall_ns = less(process->wall_ns, elapsed);
    process->paused_ns = less(process->paused_ns, snapshot->paused_ns);
    process->cpu_ns = less(process->cpu_ns, snapshot->cpu_ns);
    process->paused_cpu_ns = less(process->paused_cpu_ns, snapshot->paused_cpu_ns);
}

static bool subtract_processes(struct copy *earlier, struct error *error)
{
    struct profile *sum = builder_profile(earlier->builder);
    struct map ids = {0};
    for (uint32_t id = 0; id < sum->processes.count; id++)
        map_intern(&ids, process_key(&sum->processes.items[id]), sum->processes.items[id].pid, id);
    bool found = true;
    for (size_t i = 0; found && i < earlier->from->processes.count; i++) {
        const struct process *snapshot = &earlier->from->processes.items[i];
        earlier->processes[i] = map_get(&ids, process_key(snapshot), snapshot->pid);
        if (earlier->processes[i] != NO_ID)
            subtract_process(&sum->processes.items[earlier->processes[i]], snapshot);
        else
            found = fail(error,
                         "%s: this snapshot is of another run (pid %" PRIu32 "); --since needs one "
                         "that the profiled process took",
                         earlier->from->inputs.items[0], snapshot->pid);
    }
    map_free(&ids);
    return found;
}

/* Names do not decide, as a thread may have been renamed. One that has no row of its own any more
 * has joined the row, with tid 0, that its process's short-lived threads share. */
static void subtract_threads(struct copy *earlier)
{
    struct profile *sum = builder_profile(earlier->builder);
    struct map ids = {0};
    for (uint32_t id = 0; id < sum->threads.count; id++)
        map_intern(&ids, sum->threads.items[id].process, sum->threads.items[id].tid, id);
    for (size_t i = 0; i < earlier->from->threads.count; i++) {
        const struct thread *snapshot = &earlier->from->threads.items[i];
        const uint32_t process = earlier->processes[snapshot->process];
        const uint32_t own = map_get(&ids, process, snapshot->tid);
        earlier->threads[i] = own != NO_ID ? own : map_get(&ids, process, 0);
        if (earlier->threads[i] == NO_ID)
            continue;
        struct thread *thread = &sum->threads.items[earlier->threads[i]];
        thread->calls = less(thread->calls, snapshot->calls);
        thread->cpu_ns = less(thread->cpu_ns, snapshot->cpu_ns);
    }
    map_free(&ids);
}

static void subtract_events(struct copy *earlier)
{
    const struct profile *sum = builder_profile(earlier->builder);
    for (size_t i = 0; i < earlier->from->events.count; i++) {
        const struct event *event = &earlier->from->events.items[i];
        earlier->events[i] = event->is_peak ? NO_ID : profile_event(sum, event->name);
        builder_expect(earlier->builder, earlier->events[i], 0 - event->expected);
    }
}

static bool is_debt(struct amount amount)
{
    return amount.hits > INT64_MAX;
}

static uint64_t thread_and_location(const struct sample *sample)
{
    return (uint64_t)sample->thread << 32 | sample->location;
}

/* Moves as much of a debt as `payer` can bear. */
static void pay(struct amount *debt, struct amount *payer)
{
    struct amount *emptied = payer->hits >= 0 - debt->hits ? debt : payer;
    amount_add(emptied == debt ? payer : debt, *emptied);
    *emptied = (struct amount){0};
}

/* A sample's top frames depend on which arcs its file knows, and a snapshot knows fewer. So it may
 * have put a sample on another stack: that one is taken from the same thread and instruction. */
static void settle_debts(struct profile *sum)
{
    struct sample *samples = sum->samples.items;
    struct map first_debts = {0};
    uint32_t *next_debt = allocate(sum->samples.count, sizeof *next_debt);
    for (uint32_t id = 0; id < sum->samples.count; id++) {
        if (!is_debt(samples[id].amount))
            continue;
        const uint32_t first =
            map_intern(&first_debts, thread_and_location(&samples[id]), samples[id].event, id);
        next_debt[id] = first == id ? NO_ID : next_debt[first];
        if (first != id)
            next_debt[first] = id;
    }
    for (size_t id = 0; first_debts.count && id < sum->samples.count; id++) {
        struct amount *payer = &samples[id].amount;
        for (uint32_t debt =
                 map_get(&first_debts, thread_and_location(&samples[id]), samples[id].event);
             debt != NO_ID && payer->hits && !is_debt(*payer); debt = next_debt[debt])
            if (is_debt(samples[debt].amount))
                pay(&samples[debt].amount, payer);
    }
    free(next_debt);
    map_free(&first_debts);
}

static void note_whole_processes(struct profile *sum)
{
    uint64_t since_ns = 0;
    size_t whole = 0;
    for (size_t i = 0; i < sum->processes.count; i++)
        if (sum->processes.items[i].was_subtracted && sum->processes.items[i].start_ns > since_ns)
            since_ns = sum->processes.items[i].start_ns;
    for (size_t i = 0; i < sum->processes.count; i++) {
        const struct process *process = &sum->processes.items[i];
        whole += !process->was_subtracted && !process->lends_time && process->start_ns < since_ns;
    }
    if (whole)
        profile_note(sum, "since-partial",
                     "Other processes that began before the snapshot count from their own start "
                     "(%zu of them). "
                     "To leave them out, name only the profile of the process that took it.",
                     whole);
}

/* Thinning changes a timeline's entries, so it is cut at the snapshot rather than subtracted. */
static void cut_timeline(struct profile *sum)
{
    for (size_t i = 0; i < sum->moments.count; i++) {
        struct moment *moment = &sum->moments.items[i];
        const struct process *process =
            &sum->processes.items[sum->threads.items[moment->thread].process];
        if (process->was_subtracted)
            *moment = moment_part(moment, (struct time_range){process->timeline_ns, UINT64_MAX});
    }
}

static void note_levels(struct profile *sum)
{
    for (size_t i = 0; i < sum->events.count; i++)
        if (sum->events.items[i].is_level)
            profile_note(
                sum, "heap-since",
                "heap-live is growth since the snapshot, and is negative where a stack "
                "holds less. Shares, flame graphs and callgrind's format are of the stacks "
                "that grew. heap-peak is still the whole run's.");
}

static void subtract_figures(struct copy *earlier)
{
    earlier->from->moments.count = 0;
    cut_timeline(builder_profile(earlier->builder));
    subtract_threads(earlier);
    subtract_events(earlier);
    copy_stacks(earlier);
    copy_counts(earlier);
    copy_samples(earlier);
    settle_debts(builder_profile(earlier->builder));
    note_whole_processes(builder_profile(earlier->builder));
    note_levels(builder_profile(earlier->builder));
}

struct profile *profile_subtract(struct profile *profile, struct profile *snapshot,
                                 const struct load_options *options, struct error *error)
{
    struct builder *builder = builder_new(options, (struct words){0});
    struct copy later = copy_begin(builder, profile);
    copy_run(&later);
    copy_events(&later);
    copy_stacks(&later);
    copy_counts(&later);
    copy_samples(&later);
    copy_end(&later);

    struct copy earlier = copy_begin(builder, snapshot);
    earlier.negates = true;
    struct profile *difference = NULL;
    if (subtract_processes(&earlier, error)) {
        subtract_figures(&earlier);
        difference = builder_finish(builder, error);
        /* Both were sound, so only a negative figure can fail. */
        if (!difference)
            fail(error,
                 "%s: this snapshot holds more than the profile does; --since needs the earlier "
                 "of the two",
                 snapshot->inputs.items[0]);
    } else {
        builder_discard(builder);
    }
    copy_end(&earlier);
    return difference;
}
