#include "profile/files/file.h"

#include "cprof_heap.h"
#include "cprof_latency.h"
#include "cprof_pool.h"
#include "cprof_sampling.h"
#include "cprof_writer.h"
#include "profile/facts.h"
#include "profile/files/format_2.h"
#include "profile/files/merged_format.h"

#include <inttypes.h>
#include <string.h>

enum { TEXT_LENGTH_MAX = 1 << 20 };

static const struct {
    const char *name;
    size_t item_size; /* As first defined: a record with shorter items is damaged. */
} tags[MERGED_TAG_LIMIT] = {
    [CPROF_TAG_PADDING] = {"padding", 0},
    [CPROF_TAG_PROCESS] = {"process", offsetof(struct cprof_process, paused_ns)},
    [CPROF_TAG_TEXT] = {"text", 1},
    [CPROF_TAG_MODULE] = {"module", sizeof(struct cprof_module)},
    [CPROF_TAG_EVENT] = {"event", sizeof(struct cprof_event)},
    [CPROF_TAG_THREAD] = {"thread", sizeof(struct cprof_thread)},
    [CPROF_TAG_ARC] = {"arc", sizeof(struct cprof_arc)},
    [CPROF_TAG_CONTEXT] = {"context", sizeof(struct cprof_context)},
    [CPROF_TAG_STACK_CALL] = {"stack-call", sizeof(struct cprof_stack_call)},
    [CPROF_TAG_PATCHED_MODULE] = {"patched-module", sizeof(struct cprof_patched_module)},
    [CPROF_TAG_CALL] = {"call", sizeof(struct cprof_call)},
    [CPROF_TAG_ROUTED_CALL] = {"routed-call", sizeof(struct cprof_routed_call)},
    [CPROF_TAG_NODE] = {"node", sizeof(struct cprof_node)},
    [CPROF_TAG_SAMPLE] = {"sample", sizeof(struct cprof_sample)},
    [CPROF_TAG_BLOCK] = {"block", sizeof(struct cprof_block)},
    [CPROF_TAG_LIBCALL] = {"libcall", sizeof(struct cprof_libcall)},
    [CPROF_TAG_SLOT] = {"slot", sizeof(struct format_2_slot)},
    [CPROF_TAG_WRITER] = {"writer", sizeof(struct cprof_writer)},
    [CPROF_TAG_SAMPLING] = {"sampling", sizeof(struct cprof_sampling)},
    [CPROF_TAG_TIMELINE] = {"timeline", sizeof(struct cprof_timeline)},
    [CPROF_TAG_MOMENT] = {"moment", sizeof(struct cprof_moment)},
    [CPROF_TAG_POOLED_THREAD] = {"pooled-thread", sizeof(struct cprof_pooled_thread)},
    [CPROF_TAG_HEAP] = {"heap", sizeof(struct cprof_heap)},
    [CPROF_TAG_TIMED_FUNCTION] = {"timed-function", sizeof(struct cprof_timed_function)},
    [CPROF_TAG_LATENCY] = {"latency", sizeof(struct cprof_latency)},
    [CPROF_TAG_UNMATCHED_GLOB] = {"latency-glob", sizeof(struct cprof_unmatched_glob)},
    [MERGED_TAG_IMAGE] = {"merged-image", sizeof(struct merged_image)},
    [MERGED_TAG_PROCESS] = {"merged-process", offsetof(struct merged_process, paused_ns)},
    [MERGED_TAG_THREAD] = {"merged-thread", sizeof(struct merged_thread)},
    [MERGED_TAG_EVENT] = {"merged-event", sizeof(struct merged_event)},
    [MERGED_TAG_FUNCTION] = {"merged-function", sizeof(struct merged_function)},
    [MERGED_TAG_COPY] = {"merged-copy", sizeof(struct merged_copy)},
    [MERGED_TAG_INLINING] = {"merged-inlining", sizeof(struct merged_inlining)},
    [MERGED_TAG_LOCATION] = {"merged-location", sizeof(struct merged_location)},
    [MERGED_TAG_ARC] = {"merged-arc", sizeof(struct merged_arc)},
    [MERGED_TAG_SITE] = {"merged-site", sizeof(struct merged_site)},
    [MERGED_TAG_FRAME] = {"merged-frame", sizeof(struct merged_frame)},
    [MERGED_TAG_SAMPLE] = {"merged-sample", sizeof(struct merged_sample)},
    [MERGED_TAG_NOTE] = {"merged-note", sizeof(struct merged_note)},
};

static const struct fact_type *fact_tagged(uint32_t tag)
{
    for (enum fact_kind kind = 0; tag && kind < FACT_KINDS; kind++)
        if (fact_types[kind].merged_tag == tag)
            return &fact_types[kind];
    return NULL;
}

static size_t least_item_size(uint32_t tag)
{
    if (fact_tagged(tag))
        return fact_stored_size(fact_tagged(tag));
    return tag < COUNT_OF(tags) ? tags[tag].item_size : 0;
}

const char *profile_tag_name(uint32_t tag)
{
    if (fact_tagged(tag))
        return fact_tagged(tag)->name;
    return tag < COUNT_OF(tags) ? tags[tag].name : NULL;
}

bool profile_file_open(struct profile_file *file, const char *path, struct error *error)
{
    *file = (struct profile_file){0};
    uint8_t *bytes = NULL;
    size_t size = 0;
    bool is_locked = false;
    if (!read_profile_bytes(path, &bytes, &size, &is_locked, error) ||
        !profile_file_parse(file, path, bytes, size, error))
        return false;
    file->is_locked = is_locked;
    return true;
}

static bool read_header(struct profile_file *file, struct error *error)
{
    const char *path = file->path;
    if (!file->size && strcmp(path, STANDARD_INPUT) == 0)
        return fail(error, "the standard input is empty; name a profile, or pipe one in");
    if (!file->bytes || !file->size)
        return fail(error, "%s: the file is empty; was the disk full? Run the program again", path);
    if (!profile_has_magic(file->bytes, file->size))
        return fail(error, "%s: not a cprof profile; name the cprof.out that a run left", path);
    if (file->size < sizeof file->header)
        return fail(error, "%s: cut off within its header; copy it again, or rerun the program",
                    path);
    memcpy(&file->header, file->bytes, sizeof file->header);
    if (file->header.version > CPROF_FORMAT_VERSION)
        return fail(error,
                    "%s: written by a newer version of cprof (format %" PRIu32
                    "; this one reads up to %d); upgrade cprof-report",
                    path, file->header.version, CPROF_FORMAT_VERSION);
    if (!file->header.version || file->header.kind > CPROF_FILE_MERGED)
        return fail(error, "%s: its header is damaged; copy it again, or rerun the program", path);
    return true;
}

static bool is_sound(const struct cprof_record *record)
{
    if (record->size < sizeof *record || record->size % CPROF_RECORD_ALIGN)
        return false;
    const size_t least = least_item_size(record->tag);
    if (record->item_size < least || (least > 1 && record->item_size % CPROF_REF_UNIT))
        return false;
    return (uint64_t)record->count * record->item_size <= record->size - sizeof *record;
}

static void read_records(struct profile_file *file)
{
    size_t offset = sizeof file->header;
    while (file->bytes && offset <= file->size &&
           file->size - offset >= sizeof(struct cprof_record)) {
        struct file_record record = {.offset = offset};
        memcpy(&record.header, file->bytes + offset, sizeof record.header);
        if (record.header.tag == CPROF_TAG_END)
            break;
        if (!is_sound(&record.header)) {
            file->ends_early = true;
            break;
        }
        const size_t present = file->size - offset - sizeof record.header;
        const size_t whole = record.header.item_size ? present / record.header.item_size : 0;
        if (whole < record.header.count) {
            file->ends_early |= record.header.item_size != 0;
            record.header.count = (uint32_t)whole;
        }
        array_push(&file->records, record);
        offset += record.header.size;
    }
    file->ends_early |= offset < file->header.used || file->size < file->header.used;
}

bool profile_file_parse(struct profile_file *file, const char *path, uint8_t *bytes, size_t size,
                        struct error *error)
{
    *file = (struct profile_file){.path = path, .size = size};
    file->bytes = bytes;
    if (!read_header(file, error))
        return false;
    read_records(file);
    return true;
}

void profile_file_close(struct profile_file *file)
{
    free(file->bytes);
    array_free(&file->records);
    *file = (struct profile_file){0};
}

cprof_ref profile_file_item(const struct profile_file *file, const struct file_record *record,
                            uint32_t index, void *item, size_t size)
{
    const size_t stored = record->header.item_size;
    const size_t offset = record->offset + sizeof record->header + index * stored;
    if (stored < size)
        memset(item, 0, size);
    memcpy(item, file->bytes + offset, stored < size ? stored : size);
    return (cprof_ref)(offset / CPROF_REF_UNIT);
}

static const char *text_at(const struct profile_file *file, size_t offset)
{
    /* Only whole strings: the many tails of a long one would take memory out of proportion. */
    if (!offset || offset >= file->size || file->bytes[offset - 1])
        return NULL;
    const size_t left = file->size - offset;
    const bool ends =
        memchr(file->bytes + offset, 0, left < TEXT_LENGTH_MAX ? left : TEXT_LENGTH_MAX);
    return ends ? (const char *)file->bytes + offset : NULL;
}

const char *profile_file_text(const struct profile_file *file, cprof_ref ref)
{
    return text_at(file, (size_t)ref * CPROF_REF_UNIT);
}

size_t profile_file_words(const struct profile_file *file, cprof_ref first, uint32_t count,
                          const char ***words)
{
    ARRAY(const char *) found = {0};
    size_t offset = (size_t)first * CPROF_REF_UNIT;
    for (const char *word = NULL; found.count < count && (word = text_at(file, offset));) {
        array_push(&found, word);
        offset += strlen(word) + 1;
    }
    *words = found.items;
    return found.count;
}
