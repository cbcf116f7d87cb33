/* processes.c: the builder's processes and threads. */
#include "profile/builder/builder_state.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static uint64_t process_key(const struct process *process)
{
    return process->run_id * 31 + process->start_ns;
}

static const char *input_path(const struct builder *builder)
{
    const struct profile *profile = builder->profile;
    return profile->inputs.count ? profile->inputs.items[profile->inputs.count - 1] : "";
}

static uint64_t less(uint64_t whole, uint64_t part)
{
    return whole > part ? whole - part : 0;
}

static uint32_t subtract_process(struct builder *builder, const struct process *snapshot)
{
    const uint32_t id = map_get(&builder->process_ids, process_key(snapshot), snapshot->pid);
    if (id == NO_ID) {
        builder->failed = true;
        fail(&builder->failure,
             "%s: this snapshot is of another run (pid %" PRIu32 "); --since needs one that the "
             "profiled process took",
             input_path(builder), snapshot->pid);
        return 0;
    }
    struct process *process = &builder->profile->processes.items[id];
    process->start_ns += snapshot->wall_ns;
    if (process->start_ns > builder->since_ns)
        builder->since_ns = process->start_ns;
    process->was_subtracted = true;
    process->wall_ns = less(process->wall_ns, snapshot->wall_ns);
    process->cpu_ns = less(process->cpu_ns, snapshot->cpu_ns);
    process->paused_cpu_ns = less(process->paused_cpu_ns, snapshot->paused_cpu_ns);
    return id;
}

uint32_t builder_process(struct builder *builder, const struct process *process,
                         struct words command)
{
    struct profile *profile = builder->profile;
    if (builder->role == INPUT_SUBTRACTED)
        return subtract_process(builder, process);
    const uint32_t id = (uint32_t)profile->processes.count;
    const uint32_t same = map_intern(&builder->process_ids, process_key(process), process->pid, id);
    if (same != id && builder->role == INPUT_SUMMED && process->start_ns &&
        (process->is_snapshot || profile->processes.items[same].is_snapshot))
        profile_note(profile, "counted-twice",
                     "Process %" PRIu32 " is here both as a snapshot and as another profile, so "
                     "part of it counts twice. Name only one, or use --since.",
                     process->pid);

    struct process kept = *process;
    kept.lends_time |= builder->role == INPUT_LENDS_TIME;
    kept.host = builder_text(builder, process->host ? process->host : "");
    kept.directory = builder_text(builder, process->directory ? process->directory : "");
    kept.command = (struct id_list){(uint32_t)profile->lists.count, (uint32_t)command.count};
    for (size_t i = 0; i < command.count; i++) {
        const char *word = command.items[i];
        array_push(&profile->lists, string_id(&profile->strings, word, strlen(word)));
    }
    array_push(&profile->processes, kept);
    return id;
}

static bool is_wanted(const struct builder *builder, const struct thread *thread)
{
    const struct words globs = builder->options->threads;
    if (!globs.count)
        return true;
    char tid[16];
    snprintf(tid, sizeof tid, "%" PRIu32, thread->tid);
    for (size_t i = 0; i < globs.count; i++)
        if (!strcmp(globs.items[i], thread->name) || !fnmatch(globs.items[i], thread->name, 0) ||
            (thread->tid && !fnmatch(globs.items[i], tid, 0)))
            return true;
    return false;
}

struct thread_key {
    uint64_t first;
    uint32_t second;
};

static struct thread_key thread_key(struct builder *builder, const struct thread *thread)
{
    enum { BY_TID, BY_NAME, BY_PROGRAM_AND_NAME };
    if (thread->tid)
        return (struct thread_key){id_pair(thread->process, thread->tid), BY_TID};
    const uint32_t name = string_id(&builder->profile->strings, thread->name, strlen(thread->name));
    const struct process *process = &builder->profile->processes.items[thread->process];
    if (!builder->threads_share)
        return (struct thread_key){id_pair(thread->process, name), BY_NAME};
    return (struct thread_key){id_pair(process->program, name),
                               BY_PROGRAM_AND_NAME + process->lends_time};
}

static uint32_t thread_row(struct builder *builder, struct thread *thread)
{
    struct profile *profile = builder->profile;
    const bool wanted = is_wanted(builder, thread);
    if (builder->threads_share)
        thread->tid = 0;
    const struct thread_key key = thread_key(builder, thread);
    /* A thread may have been renamed since the snapshot, so its row decides. */
    if (builder->role == INPUT_SUBTRACTED)
        return map_get(&builder->thread_ids, key.first, key.second);
    if (!wanted)
        return NO_ID;
    const uint32_t id =
        map_intern(&builder->thread_ids, key.first, key.second, (uint32_t)profile->threads.count);
    if (id == profile->threads.count)
        array_push(
            &profile->threads,
            (struct thread){.process = thread->process, .tid = thread->tid, .name = thread->name});
    return id;
}

void builder_thread_calls(struct builder *builder, uint64_t calls)
{
    if (builder->thread != NO_ID && builder->role != INPUT_LENDS_TIME)
        builder->profile->threads.items[builder->thread].calls += builder_signed(builder, calls);
}

uint32_t builder_thread(struct builder *builder, const struct thread *thread)
{
    struct thread added = *thread;
    added.name = builder_text(builder, thread->name ? thread->name : "");
    builder->thread = builder->failed ? NO_ID : thread_row(builder, &added);
    if (builder->thread == NO_ID)
        return NO_ID;
    struct thread *row = &builder->profile->threads.items[builder->thread];
    if (builder->role == INPUT_SUBTRACTED) {
        row->cpu_ns = less(row->cpu_ns, thread->cpu_ns);
    } else {
        row->threads += thread->threads ? thread->threads : 1;
        row->cpu_ns += thread->cpu_ns;
    }
    row->calls_known |= thread->calls_known && builder->role != INPUT_LENDS_TIME;
    builder_thread_calls(builder, thread->calls);
    return builder->thread;
}
