/* process_contexts.c: a thread's calling contexts. */
#include "profile/files/process_reader.h"

/* The runtime nests far fewer. */
enum { LANES_MAX = 16 };

static void add_calls(struct process_reader *reader, uint32_t thread, uint32_t frame,
                      uint64_t calls)
{
    if (calls)
        builder_fact(reader->builder, FACT_CONTEXT, &(struct context){thread, frame, calls});
}

static uint32_t parent_frame(struct process_reader *reader, cprof_ref ref)
{
    struct cprof_context parent;
    const uint32_t index = item_find(reader, &reader->contexts, ref, &parent, sizeof parent);
    if (index != NO_ID && reader->context_frames[index])
        return reader->context_frames[index] - 1;
    reader->broken_references += index == NO_ID || parent.arc;
    return NO_ID;
}

static void read_context(struct process_reader *reader, uint32_t thread,
                         const struct file_record *record, uint32_t at)
{
    struct cprof_context node;
    struct cprof_arc arc;
    profile_file_item(reader->file, record, at, &node, sizeof node);
    const struct arc_meaning *meaning = node.arc ? reader_arc(reader, node.arc, &arc) : NULL;
    uint32_t frame = NO_ID;
    if (meaning) {
        frame = builder_frame(reader->builder, parent_frame(reader, node.parent),
                              meaning->callee_plus_one - 1, NO_ID);
        reader->context_frames[first_index_of(&reader->contexts, record) + at] = frame + 1;
        add_calls(reader, thread, frame, node.calls);
    }
    if (!node.unplaced)
        return;
    const uint32_t marked = builder_function(
        reader->builder, &(struct function){.symbol = "[more contexts]", .image = NO_ID});
    add_calls(reader, thread, builder_frame(reader->builder, frame, marked, NO_ID), node.unplaced);
    reader->unplaced_calls += node.unplaced;
}

/* A node's parent is earlier in its lane, or in a lower one. */
void read_thread_contexts(struct process_reader *reader, const struct thread_records *records)
{
    for (uint32_t lane = 0; lane < LANES_MAX && reader->contexts.count; lane++) {
        for (size_t i = 0; i < records->count; i++) {
            const struct file_record *record = records->items[i];
            if (record->header.tag != CPROF_TAG_CONTEXT || record->header.lane != lane)
                continue;
            for (uint32_t at = 0; at < record->header.count; at++)
                read_context(reader, records->thread, record, at);
        }
    }
}
