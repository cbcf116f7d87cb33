/* processes.c: the builder's processes and threads. */
#include "profile/builder/builder_state.h"

#include <inttypes.h>
#include <string.h>

uint32_t builder_process(struct builder *builder, const struct process *process,
                         struct words command)
{
    struct profile *profile = builder->profile;
    const uint32_t id = (uint32_t)profile->processes.count;
    const uint32_t same = map_intern(&builder->process_ids, process_key(process), process->pid, id);
    if (same != id && !process->lends_time && process->start_ns &&
        (process->is_snapshot || profile->processes.items[same].is_snapshot))
        profile_note(profile, "counted-twice",
                     "Process %" PRIu32 " is here both as a snapshot and as another profile, so "
                     "part of it counts twice. Name only one, or use --since.",
                     process->pid);

    struct process kept = *process;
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
    if (builder->threads_share)
        thread->tid = 0;
    const struct thread_key key = thread_key(builder, thread);
    const uint32_t id =
        map_intern(&builder->thread_ids, key.first, key.second, (uint32_t)profile->threads.count);
    if (id == profile->threads.count)
        array_push(
            &profile->threads,
            (struct thread){.process = thread->process, .tid = thread->tid, .name = thread->name});
    return id;
}

void builder_count_for(struct builder *builder, uint32_t thread)
{
    builder->thread = thread;
}

void builder_thread_calls(struct builder *builder, uint64_t calls)
{
    builder->profile->threads.items[builder->thread].calls += calls;
}

uint32_t builder_thread(struct builder *builder, const struct thread *thread)
{
    struct thread added = *thread;
    added.name = builder_text(builder, thread->name ? thread->name : "");
    builder->thread = thread_row(builder, &added);
    struct thread *row = &builder->profile->threads.items[builder->thread];
    row->threads += thread->threads ? thread->threads : 1;
    row->calls += thread->calls;
    row->cpu_ns += thread->cpu_ns;
    row->calls_known |= thread->calls_known;
    return builder->thread;
}
