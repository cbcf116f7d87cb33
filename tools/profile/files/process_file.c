/* process_file.c: a process, its modules, events and threads. */
#include "cprof_latency.h"
#include "profile/builder/events.h"
#include "profile/files/process_heap.h"
#include "profile/files/process_latency.h"
#include "profile/files/process_patch.h"
#include "profile/files/process_pools.h"

#include <stdio.h>
#include <string.h>

static void read_module(struct process_reader *reader, const struct cprof_module *module,
                        uint32_t *program)
{
    const uint32_t fresh = (uint32_t)reader->modules.count;
    const char *path = reader_text(reader, module->path, NULL);
    if (!module->id || !path || map_intern(&reader->module_ids, module->id, 0, fresh) != fresh)
        return;
    char build_id[2 * CPROF_BUILD_ID_MAX + 1] = "";
    for (size_t i = 0; i < module->build_id_size && i < CPROF_BUILD_ID_MAX; i++)
        snprintf(build_id + 2 * i, 3, "%02x", module->build_id[i]);
    const uint32_t image =
        builder_image(reader->builder, &(struct image){.path = path,
                                                       .build_id = build_id,
                                                       .file_size = module->file_size,
                                                       .file_mtime_ns = module->file_mtime_ns,
                                                       .flags = module->flags});
    array_push(
        &reader->modules,
        (struct module){module->bias, module->start, module->end, image,
                        .is_runtime = module->flags & CPROF_MODULE_RUNTIME,
                        .is_generated = module->flags & CPROF_MODULE_NO_FILE && !module->bias});
    if (module->flags & CPROF_MODULE_PROGRAM && *program == NO_ID)
        *program = image;
}

/* Returns the program's image. */
static uint32_t read_modules(struct process_reader *reader)
{
    uint32_t program = NO_ID;
    for (size_t i = 0; i < reader->file->records.count; i++) {
        const struct file_record *record = &reader->file->records.items[i];
        for (uint32_t at = 0; record->header.tag == CPROF_TAG_MODULE && at < record->header.count;
             at++) {
            struct cprof_module module;
            profile_file_item(reader->file, record, at, &module, sizeof module);
            read_module(reader, &module, &program);
        }
    }
    return program;
}

static void read_event(struct process_reader *reader, const struct cprof_event *event)
{
    const struct cprof_process *process = &reader->process;
    const char *unavailable =
        event->unavailable ? reader_text(reader, event->unavailable, "no reason was given") : NULL;
    for (size_t type = 0; type < PROFILE_EVENTS_MAX; type++) {
        if (event_types[type].kind != event->kind || reader->events[type] != NO_ID)
            continue;
        /* Formats 1 and 2 do not say which samples were blocked. */
        if (event_types[type].only_blocked && reader->file->header.version < 3)
            continue;
        reader->events[type] =
            builder_event(reader->builder, event_types[type].name, event->period, unavailable);
        if (event->kind == CPROF_EVENT_CPU && process->cpu_ns > process->paused_cpu_ns)
            builder_expect(reader->builder, reader->events[type],
                           process->cpu_ns - process->paused_cpu_ns);
    }
}

static void read_events(struct process_reader *reader)
{
    for (size_t type = 0; type < PROFILE_EVENTS_MAX; type++)
        reader->events[type] = NO_ID;
    for (size_t i = 0; i < reader->file->records.count; i++) {
        const struct file_record *record = &reader->file->records.items[i];
        for (uint32_t at = 0; record->header.tag == CPROF_TAG_EVENT && at < record->header.count;
             at++) {
            struct cprof_event event;
            profile_file_item(reader->file, record, at, &event, sizeof event);
            read_event(reader, &event);
        }
    }
}

static enum ending ending_of(const struct process_reader *reader)
{
    if (reader->process.state == CPROF_STATE_EXITED)
        return ENDED_EXIT;
    const bool is_live = reader->process.state == CPROF_STATE_STARTED && reader->file->is_locked;
    return is_live ? ENDED_RUNNING : ENDED_UNFINISHED;
}

static void read_process(struct process_reader *reader, uint32_t program)
{
    const struct cprof_process *stored = &reader->process;
    struct process process = {
        .pid = stored->pid,
        .parent_pid = stored->parent_pid,
        .program = program,
        .hooks = stored->hooks,
        .flags = stored->flags,
        .ended = ending_of(reader),
        .is_snapshot = stored->state == CPROF_STATE_SNAPSHOT,
        .is_damaged = reader->file->ends_early || has_lost_calls(stored),
        .host = reader_text(reader, stored->host, ""),
        .directory = reader_text(reader, stored->directory, ""),
        .run_id = reader->file->header.run_id,
        .start_ns = stored->start_ns,
        .wall_ns = stored->wall_ns,
        .cpu_ns = stored->cpu_ns,
        .paused_cpu_ns = stored->paused_cpu_ns,
        .paused_ns = stored->paused_ns,
        .timeline_ns = NOT_PLACED,
        .copied_ns = copied_at(reader->file->path),
    };
    process.wall_ns = elapsed_so_far(&process);
    const char **command = NULL;
    const size_t count =
        profile_file_words(reader->file, stored->command, stored->argument_count, &command);
    reader->process_id = builder_process(reader->builder, &process, (struct words){command, count});
    free((void *)command);
}

static int compare_by_thread(const void *left, const void *right)
{
    const struct file_record *a = *(const struct file_record *const *)left;
    const struct file_record *b = *(const struct file_record *const *)right;
    return a->header.thread != b->header.thread ? COMPARE(a->header.thread, b->header.thread)
                                                : COMPARE(a->offset, b->offset);
}

struct thread_part {
    struct cprof_thread stored;
    struct thread_records records;
};

struct threads {
    ARRAY(const struct file_record *) records; /* By thread. */
    ARRAY(struct thread_part) parts;
    struct map by_ref; /* Of the parts. */
};

static void list_threads(const struct process_reader *reader, struct threads *threads)
{
    for (size_t i = 0; i < reader->file->records.count; i++) {
        const struct file_record *record = &reader->file->records.items[i];
        const uint32_t tag = record->header.tag;
        if (((tag >= CPROF_TAG_ARC && tag <= CPROF_TAG_LIBCALL) || tag == CPROF_TAG_CALL ||
             tag == CPROF_TAG_LATENCY || tag == CPROF_TAG_CONTEXT ||
             tag == CPROF_TAG_ROUTED_CALL) &&
            record->header.count)
            array_push(&threads->records, record);
        for (uint32_t at = 0; tag == CPROF_TAG_THREAD && at < record->header.count; at++) {
            struct thread_part part = {0};
            const cprof_ref ref =
                profile_file_item(reader->file, record, at, &part.stored, sizeof part.stored);
            map_intern(&threads->by_ref, ref, 0, (uint32_t)threads->parts.count);
            array_push(&threads->parts, part);
        }
    }
}

static void group_threads(const struct process_reader *reader, struct threads *threads)
{
    list_threads(reader, threads);
    array_sort(&threads->records, compare_by_thread);
    for (size_t i = 0; i < threads->records.count; i++) {
        const uint32_t fresh = (uint32_t)threads->parts.count;
        const uint32_t id =
            map_intern(&threads->by_ref, threads->records.items[i]->header.thread, 0, fresh);
        /* A copy of a live file may hold records of a thread that it does not list yet. */
        if (id == fresh)
            array_push(&threads->parts, (struct thread_part){.stored.name = "(unknown)"});
        struct thread_records *records = &threads->parts.items[id].records;
        if (!records->count++)
            records->items = &threads->records.items[i];
    }
}

static struct thread_row read_thread(struct process_reader *reader, struct thread_part *part)
{
    const struct cprof_thread *stored = &part->stored;
    const bool is_shared = stored->flags & CPROF_THREAD_SHARED;
    char name[CPROF_THREAD_NAME_SIZE + 1] = "";
    memcpy(name, stored->name, sizeof stored->name);
    const struct thread thread = {
        .process = reader->process_id,
        .tid = is_shared ? 0 : stored->tid,
        .threads = is_shared ? stored->threads : 1,
        .name = is_shared ? "(short-lived threads)" : name,

        .cpu_ns = stored->cpu_ns,
        .calls_known = reader->process.hooks & HOOKS_THAT_COUNT,
    };
    part->records.thread = builder_thread(reader->builder, &thread);
    const uint32_t row = part->records.thread;
    const uint64_t before = builder_profile(reader->builder)->threads.items[row].calls;
    read_thread_counts(reader, &part->records, stored->calls);
    read_thread_patched_calls(reader, &part->records);
    const uint64_t calls = builder_profile(reader->builder)->threads.items[row].calls - before;
    return (struct thread_row){row, calls, row, calls};
}

static void read_threads(struct process_reader *reader)
{
    struct threads threads = {0};
    group_threads(reader, &threads);
    struct thread_row *rows = allocate(threads.parts.count, sizeof *rows);
    for (size_t i = 0; i < threads.parts.count; i++)
        rows[i] = read_thread(reader, &threads.parts.items[i]);
    read_pooled_threads(reader, &threads.by_ref, rows);
    free(rows);
    map_free(&threads.by_ref);
    /* Only now is it known which functions have hooks, which decides where a sample goes. */
    for (size_t i = 0; i < threads.parts.count; i++)
        read_thread_samples(reader, &threads.parts.items[i].records);
    for (size_t i = 0; i < threads.parts.count; i++)
        read_thread_contexts(reader, &threads.parts.items[i].records);
    for (size_t i = 0; i < threads.parts.count; i++)
        read_thread_latencies(reader, &threads.parts.items[i].records);
    free((void *)threads.records.items);
    array_free(&threads.parts);
}

bool process_file_read(struct builder *builder, const struct profile_file *file,
                       struct error *error)
{
    const struct file_record *first = file->records.items;
    if (!file->records.count || first->header.tag != CPROF_TAG_PROCESS || !first->header.count)
        return fail(
            error,
            "%s: cut off or damaged before its first record; copy it again, or rerun the program",
            file->path);
    struct jit_code jit = {0};
    struct process_reader reader = {.builder = builder, .file = file, .jit = &jit};
    profile_file_item(file, first, 0, &reader.process, sizeof reader.process);
    index_items(file, CPROF_TAG_ARC, &reader.arcs);
    index_items(file, CPROF_TAG_CONTEXT, &reader.contexts);
    index_items(file, CPROF_TAG_NODE, &reader.nodes);
    index_items(file, CPROF_TAG_STACK_CALL, &reader.stack_calls);
    reader.context_frames = allocate(reader.contexts.count, sizeof *reader.context_frames);
    reader.arc_meanings = allocate(reader.arcs.count, sizeof *reader.arc_meanings);
    reader.node_frames = allocate(reader.nodes.count, sizeof *reader.node_frames);

    const uint32_t program = read_modules(&reader);
    read_patched_modules(&reader);
    convert_old_arcs(&reader);
    survey_arcs(&reader);
    read_process(&reader, program);
    read_events(&reader);
    read_shortfalls(&reader);
    reader.timeline = timeline_gather(file, builder_options(builder)->moments_per_input);
    read_heap(&reader);
    read_threads(&reader);
    timeline_finish(&reader.timeline, builder, reader.process_id);
    if (reader.process.flags & CPROF_PROCESS_UNWOUND && !reader.old_arcs)
        mark_indirect_arcs(&reader);
    read_latency_choices(&reader);
    note_losses(&reader);

    array_free(&reader.modules);
    map_free(&reader.module_ids);
    map_free(&reader.hook_kinds);
    tail_calls_free(&reader.tail_calls);
    map_free(&reader.hooked_symbols);
    array_free(&reader.given);
    array_free(&reader.arcs.spans);
    array_free(&reader.nodes.spans);
    array_free(&reader.stack_calls.spans);
    array_free(&reader.contexts.spans);
    free(reader.context_frames);
    free(reader.arc_meanings);
    free(reader.old_arcs);
    free(reader.node_frames);
    return true;
}
