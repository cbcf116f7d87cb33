/* merged_write.c: writes a profile's primary facts; a reader derives the rest again. */
#include "profile/files/merged.h"
#include "profile/files/merged_format.h"

#include <string.h>

/* A record's size has 32 bits. */
enum { RECORD_BYTES_MAX = 1 << 28 };

/* The text record comes first, so a string's reference is known as soon as it is added. */
enum { TEXT_OFFSET = sizeof(struct cprof_file_header) + sizeof(struct cprof_record) };

struct writer {
    const struct profile *profile;
    struct output text, records;
    struct map refs; /* By interned string. */
    struct cprof_record open;
    size_t open_offset;
};

static void pad(struct output *out, size_t alignment)
{
    put_repeated(out, 0, (alignment - out->size % alignment) % alignment);
}

static cprof_ref next_ref(struct writer *writer)
{
    pad(&writer->text, CPROF_REF_UNIT);
    return (cprof_ref)((TEXT_OFFSET + writer->text.size) / CPROF_REF_UNIT);
}

static cprof_ref text_ref(struct writer *writer, const char *text)
{
    if (!text)
        return 0;
    const cprof_ref fresh = next_ref(writer);
    const cprof_ref ref = map_intern(&writer->refs, (uintptr_t)text, 0, fresh);
    if (ref == fresh)
        put_bytes(&writer->text, text, strlen(text) + 1);
    return ref;
}

static void close_record(struct writer *writer)
{
    if (!writer->open.count)
        return;
    pad(&writer->records, CPROF_RECORD_ALIGN);
    writer->open.size = (uint32_t)(writer->records.size - writer->open_offset);
    memcpy(writer->records.bytes + writer->open_offset, &writer->open, sizeof writer->open);
    writer->open = (struct cprof_record){0};
}

static void put_item(struct writer *writer, uint32_t tag, const void *item, uint32_t size)
{
    if (writer->open.tag != tag || writer->open.count >= RECORD_BYTES_MAX / size) {
        close_record(writer);
        writer->open = (struct cprof_record){.tag = tag, .item_size = size};
        writer->open_offset = writer->records.size;
        put_bytes(&writer->records, &writer->open, sizeof writer->open);
    }
    put_bytes(&writer->records, item, size);
    writer->open.count++;
}

static uint32_t flag(bool is_set, enum merged_flags bit)
{
    return is_set ? bit : 0;
}

static void put_images(struct writer *writer)
{
    for (size_t id = 0; id < writer->profile->images.count; id++) {
        const struct image *image = &writer->profile->images.items[id];
        struct merged_image item = {image->file_size, image->file_mtime_ns,
                                    .module_flags = image->flags};
        item.path = text_ref(writer, image->path);
        item.build_id = text_ref(writer, image->build_id);
        put_item(writer, MERGED_TAG_IMAGE, &item, sizeof item);
    }
}

static void put_process(struct writer *writer, const struct process *process)
{
    const bool calls_dropped =
        process->hooks & HOOKS_THAT_COUNT && !writer->profile->summary.calls_known;
    struct merged_process item = {
        process->run_id,
        process->start_ns,
        process->wall_ns,
        process->cpu_ns,
        process->paused_cpu_ns,
        process->pid,
        process->parent_pid,
        process->program,
        process->hooks,
        process->flags,
        /* A stored profile's process is not running for whoever reads it. */
        .state = process->ended == ENDED_EXIT ? CPROF_STATE_EXITED
                 : process->is_snapshot       ? CPROF_STATE_SNAPSHOT
                                              : CPROF_STATE_STARTED,
        .flags = flag(process->lends_time, MERGED_BORROWED) |
                 flag(process->is_damaged, MERGED_DAMAGED) |
                 flag(calls_dropped, MERGED_CALLS_DROPPED),
        .argument_count = process->command.count,
        .paused_ns = process->paused_ns,
        .timeline_ns = process->timeline_ns,
    };
    item.host = text_ref(writer, process->host);
    item.directory = text_ref(writer, process->directory);
    item.command = next_ref(writer);
    for (size_t i = 0; i < process->command.count; i++) {
        const char *argument = process_argument(writer->profile, process, i);
        put_bytes(&writer->text, argument, strlen(argument) + 1);
    }
    put_item(writer, MERGED_TAG_PROCESS, &item, sizeof item);
}

/* What a thread filter left out is not stored, and must not come back as unsampled. Nor is it known
 * which threads the unsampled time was of. */
static uint64_t expected_of_kept(const struct profile *profile, size_t id)
{
    const struct event *event = &profile->events.items[id];
    uint64_t kept = event->total.value - event->left_out.value - event->overhead.value;
    for (size_t i = 0; i < profile->threads.count; i++)
        kept += profile_amount(profile, profile->threads.items[i].overhead, id).value;
    return kept < event->total.value && kept < event->expected ? kept : event->expected;
}

static void put_event(struct writer *writer, const struct event *event, uint64_t expected)
{
    struct merged_event item = {event->period, expected, .name = text_ref(writer, event->name)};
    item.unavailable = text_ref(writer, event->unavailable);
    put_item(writer, MERGED_TAG_EVENT, &item, sizeof item);
}

static void put_run(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    for (size_t id = 0; id < profile->processes.count; id++)
        put_process(writer, &profile->processes.items[id]);
    for (size_t id = 0; id < profile->threads.count; id++) {
        const struct thread *thread = &profile->threads.items[id];
        const struct merged_thread item = {thread->threads,
                                           thread->calls,
                                           thread->cpu_ns,
                                           thread->process,
                                           thread->tid,
                                           flag(thread->calls_known, MERGED_CALLS_KNOWN),
                                           text_ref(writer, thread->name)};
        put_item(writer, MERGED_TAG_THREAD, &item, sizeof item);
    }
    for (size_t id = 0; id < profile->events.count; id++)
        put_event(writer, &profile->events.items[id], expected_of_kept(profile, id));
    for (size_t id = 0; id < profile->missing_events.count; id++)
        put_event(writer, &profile->missing_events.items[id], 0);
}

static void put_functions(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    /* Those that a diff added come last. */
    for (size_t id = 0; id < profile->functions.count && !profile->functions.items[id].vanished;
         id++) {
        const struct function *function = &profile->functions.items[id];
        struct merged_function item = {function->address,
                                       function->size,
                                       function->call_seqs,
                                       .line = function->line,
                                       .ordinal = function->ordinal,
                                       .image = function->image,
                                       .flags =
                                           flag(function->calls_known, MERGED_CALLS_KNOWN) |
                                           flag(function->seqs_known, MERGED_SEQS_KNOWN) |
                                           flag(function->has_symbol, MERGED_HAS_SYMBOL) |
                                           flag(function->calls_inexact, MERGED_CALLS_INEXACT)};
        item.symbol = text_ref(writer, function->symbol);
        item.file = text_ref(writer, function->file);
        item.unit = text_ref(writer, function->unit);
        item.folded_symbols = text_ref(writer, function->folded_symbols);
        put_item(writer, MERGED_TAG_FUNCTION, &item, sizeof item);
    }
    for (uint32_t id = 0; id < profile->functions.count; id++)
        for (size_t i = 1; i < profile->functions.items[id].images.count; i++) {
            const struct merged_copy item = {
                id, profile_list(profile, profile->functions.items[id].images, i)};
            put_item(writer, MERGED_TAG_COPY, &item, sizeof item);
        }
}

static void put_locations(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    for (size_t id = 0; id < profile->inlinings.count; id++) {
        const struct inlining *inlining = &profile->inlinings.items[id];
        struct merged_inlining item = {
            .line = inlining->line, .call_line = inlining->call_line, .outer = inlining->outer};
        item.symbol = text_ref(writer, inlining->symbol);
        item.file = text_ref(writer, inlining->file);
        item.call_file = text_ref(writer, inlining->call_file);
        put_item(writer, MERGED_TAG_INLINING, &item, sizeof item);
    }
    for (size_t id = 0; id < profile->locations.count; id++) {
        const struct location *location = &profile->locations.items[id];
        const struct merged_location item = {
            location->address,  text_ref(writer, location->file),
            location->line,     location->image,
            location->inlining, .flags = flag(location->is_inlined_call, MERGED_INLINED_CALL)};
        put_item(writer, MERGED_TAG_LOCATION, &item, sizeof item);
    }
}

static void put_graph(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    for (size_t id = 0; id < profile->arcs.count; id++) {
        const struct arc *arc = &profile->arcs.items[id];
        const struct merged_arc item = {arc->call_seqs, arc->first_seq, arc->caller, arc->callee,
                                        .flags = flag(arc->calls_known, MERGED_CALLS_KNOWN) |
                                                 flag(arc->seqs_known, MERGED_SEQS_KNOWN) |
                                                 flag(arc->is_indirect, MERGED_INDIRECT)};
        put_item(writer, MERGED_TAG_ARC, &item, sizeof item);
    }
    for (size_t id = 0; id < profile->sites.count; id++) {
        const struct site *site = &profile->sites.items[id];
        const struct merged_site item = {site->calls, site->arc, site->location};
        put_item(writer, MERGED_TAG_SITE, &item, sizeof item);
    }
    for (size_t id = 0; id < profile->frames.count; id++) {
        const struct frame *frame = &profile->frames.items[id];
        const struct merged_frame item = {frame->parent, frame->function, frame->site,
                                          frame->counted_site + 1};
        put_item(writer, MERGED_TAG_FRAME, &item, sizeof item);
    }
}

static void put_sample(struct writer *writer, struct sample sample)
{
    const struct merged_sample item = {
        sample.amount.value, sample.amount.hits, sample.amount.variance,
        sample.thread,       sample.frame,       sample.location,
        sample.event};
    if (item.hits || item.value)
        put_item(writer, MERGED_TAG_SAMPLE, &item, sizeof item);
}

static void put_samples(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    for (size_t i = 0; i < profile->samples.count; i++)
        put_sample(writer, profile->samples.items[i]);
    for (uint32_t thread = 0; thread < profile->threads.count; thread++)
        for (uint32_t event = 0; event < profile->events.count; event++)
            put_sample(writer, (struct sample){
                                   thread, NO_ID, NO_ID, event,
                                   profile_amount(profile, profile->threads.items[thread].overhead,
                                                  event)});
}

static void put_fact(struct writer *writer, const struct fact_type *type, const struct fact *row)
{
    uint8_t item[sizeof *row] = {0};
    uint32_t size = 0;
    for (const struct fact_field *field = type->fields; field->role; field++) {
        const uint64_t value = field->role == FIELD_TEXT ? text_ref(writer, fact_text(row, field))
                                                         : fact_get(row, field);
        memcpy(item + size, &value, field_stored_size(field)); /* The format is little-endian. */
        size += field_stored_size(field);
    }
    put_item(writer, type->merged_tag, item, fact_stored_size(type));
}

static void put_facts(struct writer *writer)
{
    for (enum fact_kind kind = 0; kind < FACT_KINDS; kind++)
        for (size_t i = 0;
             fact_types[kind].merged_tag && i < fact_rows(writer->profile, kind).count; i++) {
            const struct fact row = fact_at(writer->profile, kind, i);
            put_fact(writer, &fact_types[kind], &row);
        }
}

static void put_notes(struct writer *writer)
{
    for (size_t i = 0; i < writer->profile->notes.count; i++) {
        const struct note *note = &writer->profile->notes.items[i];
        if (note_is_derived(note))
            continue;
        struct merged_note item = {.code = text_ref(writer, note->code)};
        item.message = text_ref(writer, note->message);
        put_item(writer, MERGED_TAG_NOTE, &item, sizeof item);
    }
}

void merged_write(const struct profile *profile, struct output *out)
{
    struct writer writer = {.profile = profile};
    put_images(&writer);
    put_run(&writer);
    put_functions(&writer);
    put_locations(&writer);
    put_graph(&writer);
    put_samples(&writer);
    put_facts(&writer);
    put_notes(&writer);
    close_record(&writer);
    pad(&writer.text, CPROF_RECORD_ALIGN);

    struct cprof_file_header header = {.version = CPROF_FORMAT_VERSION,
                                       .kind = CPROF_FILE_MERGED,
                                       .used =
                                           TEXT_OFFSET + writer.text.size + writer.records.size};
    memcpy(header.magic, CPROF_MAGIC, sizeof header.magic);
    const struct cprof_record text = {.tag = CPROF_TAG_TEXT,
                                      .size = (uint32_t)(sizeof text + writer.text.size),
                                      .item_size = 1,
                                      .count = (uint32_t)writer.text.size};
    put_bytes(out, &header, sizeof header);
    put_bytes(out, &text, sizeof text);
    put_bytes(out, writer.text.bytes, writer.text.size);
    put_bytes(out, writer.records.bytes, writer.records.size);
    output_free(&writer.text);
    output_free(&writer.records);
    map_free(&writer.refs);
}
