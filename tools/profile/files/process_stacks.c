/* process_stacks.c: turns the nodes of a process's stack tree into the builder's frames. */
#include "profile/files/process_reader.h"

#include <string.h>

static const struct function *function_of(const struct process_reader *reader, uint32_t id)
{
    return &builder_profile(reader->builder)->functions.items[id];
}

static uint32_t frame_function(const struct process_reader *reader, uint32_t frame)
{
    return frame == NO_ID ? NO_ID : builder_profile(reader->builder)->frames.items[frame].function;
}

/* Where recursion or a cut left a caller out, it is put back, so that it has its total. */
static uint32_t with_caller(struct process_reader *reader, uint32_t parent, uint32_t caller)
{
    return caller == NO_ID || caller == frame_function(reader, parent)
               ? parent
               : builder_frame(reader->builder, parent, caller, NO_ID);
}

static bool starts_with_any(const char *text, const char *const *starts)
{
    while (*starts && strncmp(text, *starts, strlen(*starts)) != 0)
        starts++;
    return *starts != NULL;
}

bool reader_is_start_up(const struct process_reader *reader, uint32_t id)
{
    static const char *const names[] = {"__libc_start_main",
                                        "__libc_start_main_impl",
                                        "__libc_start_call_main",
                                        "libc_start_main_stage2",
                                        "__libc_csu_init",
                                        "__libc_start_init",
                                        "libc_start_init",
                                        "_dl_init",
                                        "call_init",
                                        "start_thread"};
    static const char *const libraries[] = {"libc.so", "libc-2.", "libpthread", "ld-", NULL};
    const struct function *function = function_of(reader, id);
    const struct image *images = builder_profile(reader->builder)->images.items;
    if (!function->has_symbol)
        return function->image != NO_ID && starts_with_any(images[function->image].name, libraries);
    for (size_t i = 0; i < COUNT_OF(names) && !function->seqs_known; i++)
        if (!strcmp(function->symbol, names[i]))
            return true;
    return false;
}

/* The machine function that an arc's callee runs in: another, if it is inlined. */
static uint32_t host_of(struct process_reader *reader, const struct cprof_arc *arc)
{
    return reader_function_at(reader, arc->pc_module, arc->pc - 1);
}

static uint32_t push_arc(struct process_reader *reader, uint32_t parent,
                         const struct arc_meaning *arc)
{
    const uint32_t callee = arc->callee_plus_one - 1;
    parent = with_caller(reader, parent, arc->caller);
    builder_hooked(reader->builder, callee);
    return builder_frame(reader->builder, parent, callee, arc->site);
}

/* One end of a call, and the hooks' arc for it, if it has hooks. */
struct end {
    uint32_t function;
    const struct arc_meaning *meaning;
    struct cprof_arc arc;
};

/* `address` is 0 if unknown. */
static struct end end_at(struct process_reader *reader, cprof_ref arc, cprof_module_id module,
                         uint64_t address)
{
    struct end end = {.function = NO_ID};
    end.meaning = arc ? reader_arc(reader, arc, &end.arc) : NULL;
    if (end.meaning) {
        end.function = end.meaning->callee_plus_one - 1;
        builder_hooked(reader->builder, end.function);
    } else if (address) {
        end.function = reader_function_at(reader, module, address);
    }
    return end;
}

static uint32_t enter_callee(struct process_reader *reader, uint32_t parent, uint32_t caller,
                             const struct end *callee, uint32_t location)
{
    struct builder *builder = reader->builder;
    if (callee->meaning && callee->meaning->caller == caller)
        return builder_frame(builder, parent, callee->function, callee->meaning->site);
    const bool is_hooked = caller == NO_ID || function_of(reader, caller)->seqs_known;
    const uint32_t site = is_hooked && !callee->meaning
                              ? builder_sampled_site(builder, caller, callee->function, location)
                              : builder_site(builder, caller, callee->function, location);
    if (callee->meaning && !is_hooked)
        return builder_frame_through(builder, parent, callee->function, site,
                                     callee->meaning->site);
    return builder_frame(builder, parent, callee->function, site);
}

/* The loader may choose one of several versions of an import, as for memcpy. Its calls are counted
 * under the imported name, so its time belongs there too. */
static uint32_t as_imported(const struct process_reader *reader,
                            const struct cprof_stack_call *call, uint32_t callee)
{
    const uint32_t import =
        import_called_at(reader->builder, reader_address(reader, call->site_module, call->site));
    return import != NO_ID && !function_of(reader, import)->address &&
                   function_of(reader, import)->image == function_of(reader, callee)->image
               ? import
               : callee;
}

static uint32_t push_call(struct process_reader *reader, uint32_t parent,
                          const struct cprof_stack_call *call)
{
    struct end callee = end_at(reader, call->arc, call->callee_module, call->callee);
    struct end caller =
        end_at(reader, call->caller, call->site_module, call->site ? call->site - 1 : 0);
    if (callee.function == NO_ID)
        return parent;
    if (call->site && !callee.meaning)
        callee.function = as_imported(reader, call, callee.function);
    if (call->flags & CPROF_STACK_INCOMPLETE)
        caller.function = builder_function(
            reader->builder, &(struct function){.symbol = INCOMPLETE_STACKS, .image = NO_ID});
    else if (parent == NO_ID && caller.function != NO_ID &&
             reader_is_start_up(reader, caller.function))
        caller.function = NO_ID;
    if (parent == NO_ID && caller.function == NO_ID && !callee.meaning &&
        reader_is_start_up(reader, callee.function))
        return NO_ID;
    parent = with_caller(reader, parent, caller.function);
    /* Where the unwinder gave up, the hooks may already have given the same frame. */
    if (!call->site && caller.meaning &&
        (callee.function == caller.function || callee.function == host_of(reader, &caller.arc)))
        return parent;
    const uint32_t location =
        call->site && caller.function != NO_ID
            ? location_at(reader->builder,
                          reader_address(reader, call->site_module, call->site - 1),
                          LOCATION_OF_CALL)
            : NO_ID;
    const uint32_t between = call->site && caller.function != NO_ID && !callee.meaning
                                 ? tail_caller(reader, call, callee.function)
                                 : NO_ID;
    if (between == NO_ID)
        return enter_callee(reader, parent, caller.function, &callee, location);
    parent =
        enter_callee(reader, parent, caller.function, &(struct end){.function = between}, location);
    return enter_callee(reader, parent, between, &callee, NO_ID);
}

bool reader_is_stack_call(const struct process_reader *reader, cprof_ref ref)
{
    struct cprof_stack_call call;
    return item_find(reader, &reader->stack_calls, ref, &call, sizeof call) != NO_ID;
}

uint32_t reader_push(struct process_reader *reader, uint32_t parent, cprof_ref ref)
{
    struct cprof_stack_call call;
    struct cprof_arc arc;
    if (item_find(reader, &reader->stack_calls, ref, &call, sizeof call) != NO_ID)
        return push_call(reader, parent, &call);
    const struct arc_meaning *meaning = reader_arc(reader, ref, &arc);
    return meaning ? push_arc(reader, parent, meaning) : parent;
}

/* So that 0 can stand for a node that is not read yet, though its frame may be NO_ID. */
enum { FRAME_BIAS = 2 };

uint32_t reader_node_frame(struct process_reader *reader, cprof_ref ref, struct cprof_node *node)
{
    *node = (struct cprof_node){0};
    if (!ref)
        return NO_ID;
    const uint32_t index = item_find(reader, &reader->nodes, ref, node, sizeof *node);
    if (index != NO_ID && reader->node_frames[index])
        return reader->node_frames[index] - FRAME_BIAS;
    reader->broken_references++;
    *node = (struct cprof_node){0};
    return NO_ID;
}

static void read_node(struct process_reader *reader, const struct file_record *record, uint32_t at)
{
    struct cprof_node node, above;
    const cprof_ref ref = profile_file_item(reader->file, record, at, &node, sizeof node);
    const uint32_t index = item_find(reader, &reader->nodes, ref, &node, sizeof node);
    const uint32_t parent = reader_node_frame(reader, node.parent, &above);
    if (index != NO_ID)
        reader->node_frames[index] = FRAME_BIAS + reader_push(reader, parent, node.arc);
}

void read_thread_stacks(struct process_reader *reader, const struct thread_records *records)
{
    for (size_t i = 0; i < records->count; i++)
        for (uint32_t at = 0; records->items[i]->header.tag == CPROF_TAG_NODE &&
                              at < records->items[i]->header.count;
             at++)
            read_node(reader, records->items[i], at);
}

/* Whether a function without hooks made the call. A signal's trampoline does not count: its start
 * is a return address. */
static bool is_called_back(struct process_reader *reader, const struct cprof_arc *arc,
                           uint32_t caller)
{
    enum { LONGEST_PADDING = 4 };
    const struct code_address site = reader_address(reader, arc->site_module, arc->site);
    const struct function *hooked = function_of(reader, caller);
    if (site.image == hooked->image && site.address - 1 - hooked->address < hooked->size)
        return false;
    const struct module *module = reader_module(reader, arc->site_module);
    if (!module || module->is_runtime)
        return false;
    const struct function *code =
        function_of(reader, reader_function_at(reader, arc->site_module, arc->site - 1));
    return !code->seqs_known && code->size && site.address - code->address > LONGEST_PADDING;
}

void mark_indirect_arcs(struct process_reader *reader)
{
    for (size_t i = 0; i < reader->arcs.spans.count; i++) {
        const struct item_span *span = &reader->arcs.spans.items[i];
        for (uint32_t at = 0; at < span->record->header.count; at++) {
            const struct arc_meaning *meaning = &reader->arc_meanings[span->first_index + at];
            struct cprof_arc arc, outer;
            stored_arc(reader, span->record, at, &arc);
            if (!meaning->has_site || meaning->caller == NO_ID || arc.flags & CPROF_ARC_INLINED ||
                !is_called_back(reader, &arc, meaning->caller))
                continue;
            /* The caller may be inlined in a function that has no hooks of its own. */
            if (item_find(reader, &reader->arcs, arc.caller, &outer, sizeof outer) != NO_ID &&
                host_of(reader, &outer) !=
                    reader_function_at(reader, arc.site_module, arc.site - 1))
                builder_indirect(reader->builder, meaning->site);
        }
    }
}
