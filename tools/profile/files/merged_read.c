/* merged_read.c: adds a merged file to the builder, one function for each kind of item. */
#include "base/cursor.h"
#include "profile/files/merged.h"
#include "profile/files/merged_format.h"

#include <float.h>
#include <string.h>

enum { TEXT_READ_FACTOR = 256 };
enum { KINDS = MERGED_TAG_LIMIT - CPROF_TAG_FIRST_MERGED };

union item {
    struct merged_image image;
    struct merged_process process;
    struct merged_thread thread;
    struct merged_event event;
    struct merged_function function;
    struct merged_copy copy;
    struct merged_inlining inlining;
    struct merged_location location;
    struct merged_arc arc;
    struct merged_site site;
    struct merged_frame frame;
    struct merged_sample sample;
    struct merged_note note;
};

struct reader {
    struct builder *builder;
    const struct profile_file *file;
    ARRAY(uint32_t) ids[KINDS];    /* What each item became in the builder. */
    ARRAY(struct merged_arc) arcs; /* An arc's figures go in with its first site. */
    ARRAY(uint64_t) seqs; /* By function: its call_seqs go in with its first counted site. */
    uint32_t pool;        /* The thread that the counts are listed under, or NO_ID. */
    uint64_t arguments, text_read;
    bool is_damaged;
};

static uint32_t needed(struct reader *reader, enum merged_tag tag, uint32_t index)
{
    const size_t kind = tag - CPROF_TAG_FIRST_MERGED;
    reader->is_damaged |= index >= reader->ids[kind].count;
    return index < reader->ids[kind].count ? reader->ids[kind].items[index] : NO_ID;
}

static uint32_t optional(struct reader *reader, enum merged_tag tag, uint32_t index)
{
    return index == NO_ID ? NO_ID : needed(reader, tag, index);
}

/* Items share strings, so that reading them could otherwise take quadratic time. */
static void charge_text(struct reader *reader, uint64_t size)
{
    reader->text_read += size;
    reader->is_damaged |= reader->text_read / TEXT_READ_FACTOR > reader->file->size;
}

static const char *needed_text(struct reader *reader, cprof_ref ref)
{
    const char *text = profile_file_text(reader->file, ref);
    charge_text(reader, text ? strlen(text) : 0);
    reader->is_damaged |= !text;
    return text;
}

static const char *optional_text(struct reader *reader, cprof_ref ref)
{
    return ref ? needed_text(reader, ref) : NULL;
}

static uint32_t read_image(struct reader *reader, const union item *item)
{
    const struct image image = {.path = needed_text(reader, item->image.path),
                                .build_id = needed_text(reader, item->image.build_id),
                                .file_size = item->image.file_size,
                                .file_mtime_ns = item->image.file_mtime_ns,
                                .flags = item->image.module_flags};
    return reader->is_damaged ? NO_ID : builder_image(reader->builder, &image);
}

static uint32_t read_process(struct reader *reader, const union item *item)
{
    const struct merged_process *stored = &item->process;
    const struct process process = {
        .pid = stored->pid,
        .parent_pid = stored->parent_pid,
        .program = optional(reader, MERGED_TAG_IMAGE, stored->program),
        .hooks = stored->hooks,
        .flags = stored->process_flags,
        .ended = stored->state == CPROF_STATE_EXITED ? ENDED_EXIT : ENDED_UNFINISHED,
        .is_snapshot = stored->state == CPROF_STATE_SNAPSHOT,
        .is_damaged = stored->flags & MERGED_DAMAGED || reader->file->ends_early,
        .lends_time = stored->flags & MERGED_BORROWED,
        .host = optional_text(reader, stored->host),
        .directory = optional_text(reader, stored->directory),
        .run_id = stored->run_id,
        .start_ns = stored->start_ns,
        .wall_ns = stored->wall_ns,
        .cpu_ns = stored->cpu_ns,
        .paused_cpu_ns = stored->paused_cpu_ns,
        .paused_ns = stored->paused_ns,
        .timeline_ns = stored->timeline_ns,
    };
    /* Commands that overlap could fill memory many times the file's size. */
    reader->arguments += stored->argument_count;
    reader->is_damaged |= reader->arguments > reader->file->size;
    if (reader->is_damaged)
        return NO_ID;
    if (stored->flags & MERGED_CALLS_DROPPED)
        builder_forget_calls(reader->builder);
    const char **command = NULL;
    const size_t count =
        profile_file_words(reader->file, stored->command, stored->argument_count, &command);
    for (size_t i = 0; i < count; i++)
        charge_text(reader, strlen(command[i]));
    const uint32_t id = builder_process(reader->builder, &process, (struct words){command, count});
    free((void *)command);
    return id;
}

static uint32_t read_thread(struct reader *reader, const union item *item)
{
    const struct merged_thread *stored = &item->thread;
    const struct thread thread = {.process = needed(reader, MERGED_TAG_PROCESS, stored->process),
                                  .tid = stored->tid,
                                  .threads = stored->threads,
                                  .name = needed_text(reader, stored->name),
                                  .calls = stored->calls,
                                  .cpu_ns = stored->cpu_ns,
                                  .calls_known = stored->flags & MERGED_CALLS_KNOWN};
    if (reader->is_damaged)
        return NO_ID;
    /* The file has the counts of all its threads together. */
    const uint32_t id = builder_thread(reader->builder, &thread);
    if (stored->calls && reader->pool == NO_ID)
        reader->pool = id;
    else if (stored->calls)
        builder_fact(reader->builder, FACT_POOLED_THREAD,
                     &(struct pooled_thread){id, reader->pool});
    if (reader->pool != NO_ID)
        builder_count_for(reader->builder, reader->pool);
    return id;
}

static uint32_t read_event(struct reader *reader, const union item *item)
{
    const char *name = needed_text(reader, item->event.name);
    const char *unavailable = optional_text(reader, item->event.unavailable);
    const uint32_t id =
        name ? builder_event(reader->builder, name, item->event.period, unavailable) : NO_ID;
    builder_expect(reader->builder, id, item->event.expected);
    return id;
}

static uint64_t *seqs_of(struct reader *reader, uint32_t function)
{
    while (reader->seqs.count <= function)
        array_push(&reader->seqs, 0);
    return &reader->seqs.items[function];
}

static uint32_t read_function(struct reader *reader, const union item *item)
{
    const struct merged_function *stored = &item->function;
    const struct function function = {
        .symbol = needed_text(reader, stored->symbol),
        .file = optional_text(reader, stored->file),
        .unit = optional_text(reader, stored->unit),
        .folded_symbols = optional_text(reader, stored->folded_symbols),
        .line = stored->line,
        .ordinal = stored->ordinal,
        .image = optional(reader, MERGED_TAG_IMAGE, stored->image),
        .address = stored->address,
        .size = stored->size,
        .has_symbol = stored->flags & MERGED_HAS_SYMBOL,
        .calls_inexact = stored->flags & MERGED_CALLS_INEXACT,
    };
    if (reader->is_damaged)
        return NO_ID;
    const uint32_t id = builder_function(reader->builder, &function);
    if (stored->flags & MERGED_SEQS_KNOWN)
        builder_hooked(reader->builder, id);
    *seqs_of(reader, id) += stored->call_seqs;
    return id;
}

static uint32_t read_copy(struct reader *reader, const union item *item)
{
    const uint32_t function = needed(reader, MERGED_TAG_FUNCTION, item->copy.function);
    const uint32_t image = needed(reader, MERGED_TAG_IMAGE, item->copy.image);
    if (!reader->is_damaged)
        builder_function_image(reader->builder, function, image);
    return NO_ID;
}

static uint32_t read_inlining(struct reader *reader, const union item *item)
{
    const struct merged_inlining *stored = &item->inlining;
    const struct inlining inlining = {.symbol = needed_text(reader, stored->symbol),
                                      .file = optional_text(reader, stored->file),
                                      .line = stored->line,
                                      .call_file = optional_text(reader, stored->call_file),
                                      .call_line = stored->call_line,
                                      .outer =
                                          optional(reader, MERGED_TAG_INLINING, stored->outer)};
    return reader->is_damaged ? NO_ID : builder_inlining(reader->builder, &inlining);
}

static uint32_t read_location(struct reader *reader, const union item *item)
{
    const struct merged_location *stored = &item->location;
    const struct location location = {stored->address,
                                      optional_text(reader, stored->file),
                                      stored->line,
                                      needed(reader, MERGED_TAG_IMAGE, stored->image),
                                      optional(reader, MERGED_TAG_INLINING, stored->inlining),
                                      stored->flags & MERGED_INLINED_CALL};
    return reader->is_damaged ? NO_ID : builder_known_location(reader->builder, &location);
}

static uint32_t read_arc(struct reader *reader, const union item *item)
{
    struct merged_arc arc = item->arc;
    arc.caller = optional(reader, MERGED_TAG_FUNCTION, arc.caller);
    arc.callee = needed(reader, MERGED_TAG_FUNCTION, arc.callee);
    array_push(&reader->arcs, arc);
    return (uint32_t)reader->arcs.count - 1;
}

static uint32_t read_site(struct reader *reader, const union item *item)
{
    const uint32_t index = needed(reader, MERGED_TAG_ARC, item->site.arc);
    const uint32_t location = optional(reader, MERGED_TAG_LOCATION, item->site.location);
    if (reader->is_damaged)
        return NO_ID;
    struct merged_arc *arc = &reader->arcs.items[index];
    const uint32_t site = builder_site(reader->builder, arc->caller, arc->callee, location);
    if (!(arc->flags & MERGED_CALLS_KNOWN))
        return site;
    uint64_t *callee_seqs = seqs_of(reader, arc->callee);
    builder_calls(reader->builder, site,
                  (struct counts){item->site.calls, arc->flags & MERGED_SEQS_KNOWN, arc->call_seqs,
                                  *callee_seqs, arc->first_seq, arc->flags & MERGED_INDIRECT});
    arc->call_seqs = *callee_seqs = 0;
    return site;
}

/* A site, or none, that leads into `function`. */
static uint32_t site_into(struct reader *reader, uint32_t function, uint32_t index)
{
    const uint32_t site = optional(reader, MERGED_TAG_SITE, index);
    const struct profile *profile = builder_profile(reader->builder);
    reader->is_damaged |=
        site != NO_ID && profile->arcs.items[profile->sites.items[site].arc].callee != function;
    return site;
}

static uint32_t read_frame(struct reader *reader, const union item *item)
{
    const uint32_t parent = optional(reader, MERGED_TAG_FRAME, item->frame.parent);
    const uint32_t function = needed(reader, MERGED_TAG_FUNCTION, item->frame.function);
    const uint32_t site = site_into(reader, function, item->frame.site);
    const uint32_t counted = site_into(reader, function, item->frame.counted_site_plus_one - 1);
    return reader->is_damaged
               ? NO_ID
               : builder_frame_through(reader->builder, parent, function, site, counted);
}

static uint32_t read_sample(struct reader *reader, const union item *item)
{
    const struct merged_sample *stored = &item->sample;
    const struct sample sample = {needed(reader, MERGED_TAG_THREAD, stored->thread),
                                  optional(reader, MERGED_TAG_FRAME, stored->frame),
                                  optional(reader, MERGED_TAG_LOCATION, stored->location),
                                  needed(reader, MERGED_TAG_EVENT, stored->event),
                                  {stored->value, stored->hits, stored->variance}};
    /* FLT_MAX is about the square of the largest value. NaN fails both tests. */
    reader->is_damaged |= !(stored->variance >= 0 && stored->variance <= (double)FLT_MAX);
    if (reader->is_damaged)
        return NO_ID;
    if (sample.frame == NO_ID)
        builder_overhead(reader->builder, sample.thread, sample.event, sample.amount);
    else
        builder_sample(reader->builder, &sample);
    return NO_ID;
}

static uint32_t read_note(struct reader *reader, const union item *item)
{
    const char *code = needed_text(reader, item->note.code);
    const char *message = needed_text(reader, item->note.message);
    if (code && message)
        profile_note(builder_profile(reader->builder), code, "%s", message);
    return NO_ID;
}

static uint32_t fact_id(struct reader *reader, const struct fact_field *field, uint32_t index)
{
    static const enum merged_tag tags[ID_ROLES] = {[FIELD_THREAD] = MERGED_TAG_THREAD,
                                                   [FIELD_EVENT] = MERGED_TAG_EVENT,
                                                   [FIELD_FUNCTION] = MERGED_TAG_FUNCTION,
                                                   [FIELD_LOCATION] = MERGED_TAG_LOCATION,
                                                   [FIELD_FRAME] = MERGED_TAG_FRAME};
    if (field->role == FIELD_OWNER)
        return reader->pool != NO_ID ? reader->pool : needed(reader, MERGED_TAG_THREAD, 0);
    return (field->is_optional ? optional : needed)(reader, tags[field->role], index);
}

static void read_fact(struct reader *reader, enum fact_kind kind, const struct file_record *record,
                      uint32_t at)
{
    struct fact row = {0};
    uint8_t item[sizeof row];
    profile_file_item(reader->file, record, at, item, sizeof item);
    struct cursor in = cursor_over(item, sizeof item);
    for (const struct fact_field *field = fact_types[kind].fields; field->role; field++) {
        const uint64_t value = cursor_uint(&in, field_stored_size(field));
        if (field->role == FIELD_TEXT)
            fact_set_text(&row, field, optional_text(reader, (cprof_ref)value));
        else
            fact_set(&row, field,
                     field_is_id(field) ? fact_id(reader, field, (uint32_t)value) : value);
    }
    if (!reader->is_damaged)
        builder_fact(reader->builder, kind, &row);
}

/* In the order of enum merged_tag. */
static uint32_t (*const item_readers[KINDS])(struct reader *, const union item *) = {
    read_image,    read_process, read_thread, read_event, read_function, read_copy, read_inlining,
    read_location, read_arc,     read_site,   read_frame, read_sample,   NULL,      read_note,
};

static void read_record(struct reader *reader, const struct file_record *record)
{
    const uint32_t tag = record->header.tag;
    if (tag < CPROF_TAG_FIRST_MERGED)
        return;
    for (enum fact_kind fact = 0; fact < FACT_KINDS; fact++)
        for (uint32_t at = 0;
             fact_types[fact].merged_tag == tag && at < record->header.count && !reader->is_damaged;
             at++)
            read_fact(reader, fact, record, at);
    const size_t kind = tag - CPROF_TAG_FIRST_MERGED;
    if (kind >= KINDS || !item_readers[kind])
        return;
    for (uint32_t at = 0; at < record->header.count && !reader->is_damaged; at++) {
        union item item;
        profile_file_item(reader->file, record, at, &item, sizeof item);
        const uint32_t id = item_readers[kind](reader, &item);
        array_push(&reader->ids[kind], id);
    }
}

bool merged_read(struct builder *builder, const struct profile_file *file, struct error *error)
{
    struct reader reader = {.builder = builder, .file = file, .pool = NO_ID};
    for (size_t i = 0; i < file->records.count; i++)
        read_record(&reader, &file->records.items[i]);
    const bool has_process = reader.ids[MERGED_TAG_PROCESS - CPROF_TAG_FIRST_MERGED].count;
    if (file->ends_early)
        profile_note(builder_profile(builder), "truncated",
                     "%s ends early: it was cut off or damaged. This is what it holds.",
                     file->path);
    for (size_t kind = 0; kind < KINDS; kind++)
        array_free(&reader.ids[kind]);
    array_free(&reader.arcs);
    array_free(&reader.seqs);
    if (reader.is_damaged || !has_process)
        return fail(error, "%s: %s; copy it again, or merge the original profiles again",
                    file->path,
                    reader.is_damaged ? "damaged: its records contradict one another"
                                      : "cut off before its first process");
    return true;
}
