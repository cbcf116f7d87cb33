/* process_items.c: follows the references and module ids of a process file. */
#include "profile/files/process_reader.h"

#include <string.h>

/* Twice the longest path. */
enum { NAME_SIZE_MAX = 8192 };

const char *reader_text(const struct process_reader *reader, cprof_ref ref, const char *otherwise)
{
    const char *text = profile_file_text(reader->file, ref);
    return text && strnlen(text, NAME_SIZE_MAX) < NAME_SIZE_MAX ? text : otherwise;
}

struct module *reader_module(const struct process_reader *reader, cprof_module_id id)
{
    const uint32_t index = map_get(&reader->module_ids, id, 0);
    return index == NO_ID ? NULL : &reader->modules.items[index];
}

struct code_address reader_address(const struct process_reader *reader, cprof_module_id id,
                                   uint64_t address)
{
    const struct module *module = reader_module(reader, id);
    const uint32_t named = !module || module->is_generated ? jit_image_at(reader, address) : NO_ID;
    return module && named == NO_ID ? (struct code_address){module->image, address - module->bias}
                                    : (struct code_address){named, address};
}

uint32_t reader_function_at(struct process_reader *reader, cprof_module_id id, uint64_t address)
{
    const struct module *module = reader_module(reader, id);
    return function_around(reader->builder, reader_address(reader, id, address),
                           module && module->has_pg_hooks ? PARTS_KEPT : PARTS_FOLDED);
}

/* The last whose items start at or before `offset`; NULL if there is none. */
static const struct item_span *span_at(const struct item_index *index, size_t offset)
{
    size_t low = 0, high = index->spans.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (index->spans.items[middle].record->offset + sizeof(struct cprof_record) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &index->spans.items[low - 1] : NULL;
}

size_t first_index_of(const struct item_index *index, const struct file_record *record)
{
    const struct item_span *span = span_at(index, record->offset + sizeof record->header);
    return span ? span->first_index : 0;
}

uint32_t item_find(const struct process_reader *reader, const struct item_index *index,
                   cprof_ref ref, void *item, size_t size)
{
    const size_t offset = (size_t)ref * CPROF_REF_UNIT;
    const struct item_span *span = span_at(index, offset);
    if (!span)
        return NO_ID;
    const struct cprof_record *header = &span->record->header;
    const size_t within = offset - span->record->offset - sizeof *header;
    if (within % header->item_size || within / header->item_size >= header->count)
        return NO_ID;
    const uint32_t at = (uint32_t)(within / header->item_size);
    profile_file_item(reader->file, span->record, at, item, size);
    return (uint32_t)(span->first_index + at);
}

void index_items(const struct profile_file *file, enum cprof_tag tag, struct item_index *index)
{
    for (size_t i = 0; i < file->records.count; i++) {
        const struct file_record *record = &file->records.items[i];
        if (record->header.tag != tag)
            continue;
        array_push(&index->spans, (struct item_span){record, index->count});
        index->count += record->header.count;
    }
}
