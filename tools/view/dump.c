#include "view/dump.h"
#include "base/cursor.h"
#include "cprof_heap.h"
#include "cprof_latency.h"
#include "cprof_pool.h"
#include "cprof_sampling.h"
#include "cprof_writer.h"
#include "profile/files/file.h"
#include "profile/files/format_2.h"
#include "profile/files/inputs.h"
#include <inttypes.h>
#include <string.h>

enum notation { DECIMAL, SIGNED, HEX, TEXT_REF, CHARACTERS, BYTES };

struct field {
    uint32_t tag;
    enum notation notation;
    const char *name;
    size_t offset, size;
};

#define FIELD(tag, type, member, notation)                                                         \
    {                                                                                              \
        CPROF_TAG_##tag, notation, #member, offsetof(struct type, member),                         \
            sizeof(((struct type *)NULL)->member)                                                  \
    }
#define PROCESS(member, notation) FIELD(PROCESS, cprof_process, member, notation)
#define MODULE(member, notation) FIELD(MODULE, cprof_module, member, notation)
#define EVENT(member, notation) FIELD(EVENT, cprof_event, member, notation)
#define THREAD(member, notation) FIELD(THREAD, cprof_thread, member, notation)
#define ARC(member, notation) FIELD(ARC, cprof_arc, member, notation)
#define OLD_ARC(member, notation) FIELD(ARC, format_2_arc, member, notation)
#define TALLY(tag)                                                                                 \
    FIELD(tag, format_2_tally, arc, HEX), FIELD(tag, format_2_tally, calls, DECIMAL),              \
        FIELD(tag, format_2_tally, seqs, SIGNED)
#define STACK_CALL(member, notation) FIELD(STACK_CALL, cprof_stack_call, member, notation)
#define CONTEXT(member, notation) FIELD(CONTEXT, cprof_context, member, notation)
#define NODE(member, notation) FIELD(NODE, cprof_node, member, notation)
#define SAMPLE(member, notation) FIELD(SAMPLE, cprof_sample, member, notation)
#define HEAP(member) FIELD(HEAP, cprof_heap, member, DECIMAL)
#define BLOCK(member, notation) FIELD(BLOCK, cprof_block, member, notation)
#define LIBCALL(member, notation) FIELD(LIBCALL, cprof_libcall, member, notation)
#define SAMPLING(member, notation) FIELD(SAMPLING, cprof_sampling, member, notation)
#define PATCHED(member) FIELD(PATCHED_MODULE, cprof_patched_module, member, DECIMAL)
#define CALL(tag)                                                                                  \
    FIELD(tag, cprof_call, site, HEX), FIELD(tag, cprof_call, site_module, DECIMAL),               \
        FIELD(tag, cprof_call, target, HEX), FIELD(tag, cprof_call, target_module, DECIMAL),       \
        FIELD(tag, cprof_call, calls, DECIMAL)
#define ROUTED(member, notation) FIELD(ROUTED_CALL, cprof_routed_call, member, notation)
#define TIMED(member, notation) FIELD(TIMED_FUNCTION, cprof_timed_function, member, notation)
#define LATENCY(member, notation) FIELD(LATENCY, cprof_latency, member, notation)
#define GLOB(member, notation) FIELD(UNMATCHED_GLOB, cprof_unmatched_glob, member, notation)
#define POOLED(member) FIELD(POOLED_THREAD, cprof_pooled_thread, member, DECIMAL)
#define WRITER(member, notation) FIELD(WRITER, cprof_writer, member, notation)
#define MOMENT(member) FIELD(MOMENT, cprof_moment, member, DECIMAL)

/* clang-format off */
static const struct field fields[] = {
    PROCESS(pid, DECIMAL), PROCESS(parent_pid, DECIMAL), PROCESS(state, DECIMAL),
    PROCESS(hooks, HEX), PROCESS(flags, HEX), PROCESS(machine, DECIMAL), PROCESS(host, TEXT_REF),
    PROCESS(directory, TEXT_REF), PROCESS(command, TEXT_REF), PROCESS(argument_count, DECIMAL),
    PROCESS(start_ns, DECIMAL), PROCESS(wall_ns, DECIMAL), PROCESS(cpu_ns, DECIMAL),
    PROCESS(paused_cpu_ns, DECIMAL), PROCESS(losses, DECIMAL), PROCESS(paused_ns, DECIMAL),
    MODULE(id, DECIMAL), MODULE(path, TEXT_REF), MODULE(bias, HEX), MODULE(start, HEX),
    MODULE(end, HEX), MODULE(flags, HEX), MODULE(file_size, DECIMAL),
    MODULE(file_mtime_ns, DECIMAL), MODULE(build_id_size, DECIMAL), MODULE(build_id, BYTES),
    EVENT(kind, DECIMAL), EVENT(period, DECIMAL), EVENT(unavailable, TEXT_REF),
    THREAD(tid, DECIMAL), THREAD(name, CHARACTERS), THREAD(flags, HEX), THREAD(threads, DECIMAL),
    THREAD(cpu_ns, DECIMAL), THREAD(calls, DECIMAL),
    ARC(caller, DECIMAL), ARC(callee, HEX), ARC(callee_module, DECIMAL), ARC(pc, HEX),
    ARC(pc_module, DECIMAL), ARC(site, HEX), ARC(site_module, DECIMAL), ARC(calls, DECIMAL),
    ARC(seqs, SIGNED), ARC(first_seq, DECIMAL), ARC(flags, HEX), ARC(self, DECIMAL),
    ARC(function, DECIMAL), ARC(caller_function, DECIMAL),
    STACK_CALL(site, HEX), STACK_CALL(site_module, DECIMAL), STACK_CALL(callee, HEX),
    STACK_CALL(callee_module, DECIMAL), STACK_CALL(caller, DECIMAL), STACK_CALL(arc, DECIMAL),
    STACK_CALL(flags, HEX),
    CONTEXT(parent, DECIMAL), CONTEXT(arc, DECIMAL), CONTEXT(function, DECIMAL),
    CONTEXT(calls, DECIMAL), CONTEXT(unplaced, DECIMAL),
    NODE(parent, DECIMAL), NODE(arc, DECIMAL),
    SAMPLE(event, DECIMAL), SAMPLE(pc, HEX), SAMPLE(pc_module, DECIMAL), SAMPLE(site, HEX),
    SAMPLE(node, DECIMAL), SAMPLE(top, DECIMAL), SAMPLE(flags, HEX), SAMPLE(hits, DECIMAL),
    SAMPLE(value, DECIMAL),
    HEAP(peak), HEAP(unfollowed), HEAP(unseen_frees), HEAP(interval_ns), HEAP(level_count),
    BLOCK(pc, HEX), BLOCK(pc_module, DECIMAL), BLOCK(count, DECIMAL),
    LIBCALL(name, TEXT_REF), LIBCALL(site, HEX), LIBCALL(site_module, DECIMAL),
    LIBCALL(target, HEX), LIBCALL(target_module, DECIMAL), LIBCALL(calls, DECIMAL),
    SAMPLING(event, DECIMAL), SAMPLING(unsampled, DECIMAL), SAMPLING(in_step_ns, DECIMAL),
    SAMPLING(threads_without_counter, DECIMAL), SAMPLING(counter_error, DECIMAL),
    SAMPLING(handled_signals, HEX), SAMPLING(blocked_signals, HEX),
    FIELD(TIMELINE, cprof_timeline, level, DECIMAL),
    MOMENT(item), MOMENT(start_high), MOMENT(start_low), MOMENT(span_us), MOMENT(value),
    MOMENT(spared), MOMENT(rank),
    PATCHED(module), PATCHED(state), PATCHED(functions), PATCHED(inexact_functions),
    CALL(CALL), CALL(ROUTED_CALL), ROUTED(jump, HEX), ROUTED(jump_module, DECIMAL),
    ROUTED(name, TEXT_REF), ROUTED(flags, HEX),
    TIMED(address, HEX), TIMED(module, DECIMAL), TIMED(refusal, TEXT_REF), TIMED(flags, HEX),
    LATENCY(address, HEX), LATENCY(module, DECIMAL), LATENCY(entered, DECIMAL),
    LATENCY(total_ns, DECIMAL), LATENCY(min_ns, DECIMAL), LATENCY(max_ns, DECIMAL),
    GLOB(glob, TEXT_REF), GLOB(has_matched, DECIMAL),
    POOLED(thread), POOLED(pool), POOLED(calls_before),
    WRITER(since_boot_ns, DECIMAL), WRITER(inode, DECIMAL), WRITER(address, HEX),
    WRITER(room_units, DECIMAL), WRITER(flags, HEX), WRITER(growth_error, DECIMAL),
    WRITER(missing_children, DECIMAL), WRITER(missing_error, DECIMAL),
};

static const struct field format_2_fields[] = {
    OLD_ARC(caller, DECIMAL), OLD_ARC(callee, HEX), OLD_ARC(callee_module, DECIMAL),
    OLD_ARC(pc, HEX), OLD_ARC(pc_module, DECIMAL), OLD_ARC(site, HEX),
    OLD_ARC(site_module, DECIMAL), TALLY(ARC), OLD_ARC(first_seq, DECIMAL), OLD_ARC(flags, HEX),
    TALLY(SLOT),
};
/* clang-format on */

enum { LARGEST_ITEM = 256, TEXT_SHOWN = 4096 };

struct dump {
    struct table table;
    struct profile_file file;
    struct output text;
};

static void put_hex_bytes(struct output *out, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        put_format(out, "%02x", bytes[i]);
}

static void put_field(struct dump *dump, const struct field *field, const uint8_t *item)
{
    struct output *out = &dump->text;
    struct cursor in = cursor_over(item + field->offset, field->size);
    put_format(out, "%s%s=", out->size ? " " : "", field->name);
    if (field->notation == CHARACTERS) {
        put_format(out, "\"%.*s\"", (int)field->size, (const char *)in.next);
        return;
    }
    if (field->notation == BYTES) {
        put_hex_bytes(out, in.next, field->size);
        return;
    }
    size_t size = field->size < sizeof(uint64_t) ? field->size : sizeof(uint64_t);
    while (cursor_left(&in)) {
        uint64_t value = cursor_uint(&in, size);
        const char *text =
            field->notation == TEXT_REF ? profile_file_text(&dump->file, (cprof_ref)value) : NULL;
        if (text)
            put_format(out, "\"%.*s\"", TEXT_SHOWN, text);
        else if (field->notation == HEX)
            put_format(out, "%#" PRIx64, value);
        else if (field->notation == SIGNED)
            put_format(out, "%" PRId64, (int64_t)value);
        else
            put_uint(out, value);
        if (cursor_left(&in))
            put_char(out, ',');
    }
}

static void put_fields(struct dump *dump, const struct field *table, size_t count, uint32_t tag,
                       const uint8_t *item)
{
    for (size_t i = 0; i < count; i++)
        if (table[i].tag == tag)
            put_field(dump, &table[i], item);
}

/* Prints `text` as the row's fields, and empties it. */
static void print_row(struct dump *dump, uint64_t ref, const char *kind, size_t indent)
{
    cell_text(&dump->table, dump->file.path);
    cell_id(&dump->table, ref);
    dump->table.indent = indent;
    cell_text(&dump->table, kind);
    cell_text(&dump->table, output_text(&dump->text));
    table_end_row(&dump->table);
    dump->text.size = 0;
}

static void print_item(struct dump *dump, const struct file_record *record, uint32_t index)
{
    uint8_t item[LARGEST_ITEM];
    cprof_ref ref = profile_file_item(&dump->file, record, index, item, sizeof item);
    static const struct format_2_tally empty;
    if (record->header.tag == CPROF_TAG_SLOT && !memcmp(item, &empty, sizeof empty))
        return;
    if (dump->file.header.version <= FORMAT_2)
        put_fields(dump, format_2_fields, COUNT_OF(format_2_fields), record->header.tag, item);
    if (!dump->text.size)
        put_fields(dump, fields, COUNT_OF(fields), record->header.tag, item);
    size_t size = record->header.item_size;
    if (!dump->text.size)
        put_hex_bytes(&dump->text, item, size < sizeof item ? size : sizeof item);
    const char *kind = profile_tag_name(record->header.tag);
    print_row(dump, ref, kind ? kind : "unknown", 2);
}

static void print_file(struct dump *dump)
{
    const struct profile_file *file = &dump->file;
    put_format(&dump->text,
               "path=\"%s\" version=%u kind=%u run_id=%#" PRIx64 " used=%" PRIu64 " size=%zu%s",
               file->path, file->header.version, file->header.kind, file->header.run_id,
               file->header.used, file->size, file->ends_early ? " (ends early)" : "");
    print_row(dump, 0, "file", 0);
    for (size_t i = 0; i < file->records.count; i++) {
        const struct file_record *record = &file->records.items[i];
        const struct cprof_record *header = &record->header;
        const char *kind = profile_tag_name(header->tag);
        put_format(&dump->text, "tag=%u (%s) size=%u item_size=%u count=%u thread=%u lane=%u",
                   header->tag, kind ? kind : "unknown", header->size, header->item_size,
                   header->count, header->thread, header->lane);
        print_row(dump, record->offset / CPROF_REF_UNIT, "record", 0);
        /* Text is shown where it is referred to. */
        for (uint32_t index = 0; header->item_size > 1 && index < header->count; index++)
            print_item(dump, record, index);
    }
}

bool print_dump(struct output *out, const struct style *style, struct words paths,
                struct error *error)
{
    struct inputs inputs = {0};
    bool good = inputs_find(&inputs, paths, error);
    struct dump dump = {.table = table_start(out, style)};
    table_add_column(&dump.table, (struct column){.key = "file"});
    table_add_column(&dump.table, (struct column){"ref", .key = "ref"});
    table_add_column(&dump.table, (struct column){"kind", .key = "kind", .left = true});
    table_add_column(&dump.table, (struct column){"fields", .key = "fields", .left = true});
    while (table_next_pass(&dump.table))
        for (size_t i = 0; good && i < inputs.profiles.count; i++) {
            good = profile_file_open(&dump.file, inputs.profiles.items[i], error);
            if (good)
                print_file(&dump);
            profile_file_close(&dump.file);
        }
    output_free(&dump.text);
    inputs_free(&inputs);
    return good;
}
