/* runs.c: how the processes group into runs, and what they add up to. */
#include "profile/builder/builder_state.h"

struct run {
    uint64_t start_ns, end_ns;
    uint64_t paused_ns;
    uint32_t first; /* The process that started earliest. */
};

/* Under --time-from, the clocks are those of the run that lent its time. */
static bool keeps_time(const struct profile *profile, const struct process *process)
{
    return process->lends_time == profile->summary.time_is_borrowed;
}

static void extend_run(struct profile *profile, struct run *run, uint32_t id)
{
    const struct process *process = &profile->processes.items[id];
    if (process->start_ns < run->start_ns) {
        run->start_ns = process->start_ns;
        run->first = id;
    }
    if (process->paused_ns > run->paused_ns)
        run->paused_ns = process->paused_ns;
    if (process->start_ns + process->wall_ns > run->end_ns)
        run->end_ns = process->start_ns + process->wall_ns;
}

/* A wrapper script that ends in exec has not failed to finish: its successor stands for it. */
static void follow_execs(struct profile *profile)
{
    struct map ids = {0};
    uint32_t *latest =
        allocate(profile->processes.count, sizeof *latest); /* By a pid's first process. */
    for (uint32_t id = 0; id < profile->processes.count; id++) {
        struct process *process = &profile->processes.items[id];
        const uint32_t pid =
            map_intern(&ids, process->run_id + (uintptr_t)process->host, process->pid, id);
        if (pid == id)
            latest[pid] = id;
        struct process *other = &profile->processes.items[latest[pid]];
        if (other->start_ns == process->start_ns)
            continue;
        struct process *earlier = other->start_ns < process->start_ns ? other : process;
        earlier->was_replaced = earlier->ended != ENDED_EXIT && !earlier->is_snapshot;
        if (earlier == other)
            latest[pid] = id;
    }
    for (size_t id = 0; id < profile->processes.count; id++) {
        struct process *process = &profile->processes.items[id];
        if (!process->is_first || !process->was_replaced)
            continue;
        const uint32_t pid =
            map_get(&ids, process->run_id + (uintptr_t)process->host, process->pid);
        process->is_first = false;
        profile->processes.items[latest[pid]].is_first = true;
    }
    free(latest);
    map_free(&ids);
}

static void add_runs(struct profile *profile)
{
    struct run *runs = allocate(profile->processes.count, sizeof *runs);
    uint32_t count = 0;
    struct map run_ids = {0}, times_met = {0};
    for (uint32_t id = 0; id < profile->processes.count; id++) {
        const struct process *process = &profile->processes.items[id];
        /* A process that is met again, as when a file is named twice, is another run's. */
        const uint32_t original = map_intern(&times_met, process_key(process), process->pid, id);
        const uint32_t run =
            map_intern(&run_ids, process->run_id, original == id ? NO_ID : id, count);
        if (run == count)
            runs[count++] = (struct run){process->start_ns, process->start_ns, 0, id};
        extend_run(profile, &runs[run], id);
    }
    for (size_t i = 0; i < count; i++) {
        struct process *first = &profile->processes.items[runs[i].first];
        first->is_first = true;
        if (keeps_time(profile, first)) {
            profile->summary.wall_ns += runs[i].end_ns - runs[i].start_ns;
            profile->summary.paused_ns += runs[i].paused_ns;
        }
    }
    free(runs);
    map_free(&run_ids);
    map_free(&times_met);
}

void summarize_runs(struct profile *profile)
{
    struct summary *summary = &profile->summary;
    for (size_t i = 0; i < profile->processes.count; i++)
        summary->time_is_borrowed |= profile->processes.items[i].lends_time;
    for (size_t i = 0; i < profile->processes.count; i++) {
        struct process *process = &profile->processes.items[i];
        process->is_first = false;
        if (!process->lends_time)
            summary->hooks |= process->hooks;
        if (keeps_time(profile, process)) {
            summary->cpu_ns += process->cpu_ns;
            summary->paused_unknown |= process->flags & CPROF_PROCESS_PAUSED &&
                                       !process->paused_ns && !process->was_subtracted;
            summary->clocks_known |= process->start_ns || process->cpu_ns || process->wall_ns;
        }
    }
    for (size_t i = 0; i < profile->threads.count; i++) {
        const struct thread *thread = &profile->threads.items[i];
        if (!profile->processes.items[thread->process].lends_time)
            summary->threads += thread->threads;
    }
    add_runs(profile);
    follow_execs(profile);
}
