/* process_arcs.c: which caller, callee and site each arc of a process file stands for. */
#include "base/prefetch.h"
#include "cprof_arc_kinds.h"
#include "profile/files/process_reader.h"

#include <string.h>

cprof_ref stored_arc(const struct process_reader *reader, const struct file_record *record,
                     uint32_t at, struct cprof_arc *arc)
{
    const cprof_ref ref = profile_file_item(reader->file, record, at, arc, sizeof *arc);
    if (reader->old_arcs)
        *arc = reader->old_arcs[first_index_of(&reader->arcs, record) + at];
    return ref;
}

/* As item_find. */
static uint32_t find_arc(const struct process_reader *reader, cprof_ref ref, struct cprof_arc *arc)
{
    const uint32_t index = item_find(reader, &reader->arcs, ref, arc, sizeof *arc);
    if (reader->old_arcs && index != NO_ID)
        *arc = reader->old_arcs[index];
    return index;
}

void survey_arcs(struct process_reader *reader)
{
    if (!(reader->process.hooks & (CPROF_HOOKS_PG | CPROF_HOOKS_PG_LEAN)))
        return;
    for (size_t i = 0; i < reader->arcs.spans.count; i++) {
        const struct file_record *record = reader->arcs.spans.items[i].record;
        for (uint32_t at = 0; at < record->header.count; at++) {
            struct cprof_arc arc;
            stored_arc(reader, record, at, &arc);
            struct module *module = reader_module(reader, arc.pc_module);
            if (module)
                module->has_pg_hooks |= !hook_names_callee(arc.flags);
        }
    }
}

static uint32_t callee_of(struct process_reader *reader, uint32_t index,
                          const struct cprof_arc *arc)
{
    struct arc_meaning *meaning = &reader->arc_meanings[index];
    if (!meaning->callee_plus_one) {
        const struct code_address hook_call = reader_address(reader, arc->pc_module, arc->pc - 1);
        const struct code_address entry = reader_address(reader, arc->callee_module, arc->callee);
        meaning->callee_plus_one = 1 + (!hook_names_callee(arc->flags)
                                            ? function_of_pg_hook(reader->builder, hook_call)
                                            : function_of_hook(reader->builder, entry, hook_call));
    }
    return meaning->callee_plus_one - 1;
}

/* Without a stack the caller is the code that made the call, unless that only starts threads. */
static uint32_t code_that_called(struct process_reader *reader, const struct cprof_arc *arc,
                                 uint32_t callee)
{
    const struct module *module = reader_module(reader, arc->site_module);
    if (!module || module->is_runtime)
        return NO_ID;
    const uint32_t caller = reader_function_at(reader, arc->site_module, arc->site - 1);
    const struct function *functions = builder_profile(reader->builder)->functions.items;
    const bool starts_main =
        !strcmp(functions[callee].symbol, "main") &&
        (!module->has_pg_hooks || strstr(functions[caller].symbol, "libc_start"));
    return starts_main ? NO_ID : caller;
}

static uint32_t caller_of(struct process_reader *reader, const struct cprof_arc *arc,
                          uint32_t callee)
{
    if (!hook_keeps_stack(arc->flags))
        return code_that_called(reader, arc, callee);
    if (!arc->caller)
        return NO_ID;
    struct cprof_arc outer;
    const uint32_t index = find_arc(reader, arc->caller, &outer);
    if (index != NO_ID)
        return callee_of(reader, index, &outer);
    reader->broken_references++;
    return function_around(reader->builder, (struct code_address){NO_ID, 0}, PARTS_FOLDED);
}

static uint32_t place_of_call(struct process_reader *reader, const struct cprof_arc *arc)
{
    if (arc->flags & CPROF_ARC_INLINED)
        return location_at(reader->builder, reader_address(reader, arc->pc_module, arc->pc - 1),
                           LOCATION_OF_INLINED_CALL);
    const struct module *module = reader_module(reader, arc->site_module);
    if (module && module->is_runtime)
        return NO_ID;
    return location_at(reader->builder, reader_address(reader, arc->site_module, arc->site - 1),
                       LOCATION_OF_CALL);
}

static struct arc_meaning *ends_of(struct process_reader *reader, uint32_t index,
                                   const struct cprof_arc *arc)
{
    struct arc_meaning *meaning = &reader->arc_meanings[index];
    if (!meaning->has_caller) {
        meaning->caller = caller_of(reader, arc, callee_of(reader, index, arc));
        meaning->has_caller = true;
    }
    return meaning;
}

static const struct arc_meaning *meaning_of(struct process_reader *reader, uint32_t index,
                                            const struct cprof_arc *arc)
{
    struct arc_meaning *meaning = ends_of(reader, index, arc);
    if (!meaning->has_site) {
        meaning->site = builder_site(reader->builder, meaning->caller, meaning->callee_plus_one - 1,
                                     place_of_call(reader, arc));
        meaning->has_site = true;
    }
    return meaning;
}

const struct arc_meaning *reader_arc(struct process_reader *reader, cprof_ref ref,
                                     struct cprof_arc *arc)
{
    const uint32_t index = find_arc(reader, ref, arc);
    reader->broken_references += index == NO_ID;
    return index == NO_ID ? NULL : meaning_of(reader, index, arc);
}

void prepare_arcs(struct process_reader *reader, const struct file_record *record, uint32_t first)
{
    struct cprof_arc arcs[ARC_BATCH];
    const uint32_t left = record->header.count - first, count = left < ARC_BATCH ? left : ARC_BATCH;
    const uint32_t first_index = (uint32_t)first_index_of(&reader->arcs, record) + first;
    for (uint32_t i = 0; i < count; i++) {
        struct cprof_arc *arc = &arcs[i];
        stored_arc(reader, record, first + i, arc);
        const bool is_pg = !hook_names_callee(arc->flags);
        prefetch_hook(reader->builder,
                      is_pg ? reader_address(reader, arc->pc_module, arc->pc - 1)
                            : reader_address(reader, arc->callee_module, arc->callee),
                      is_pg);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!arcs[i].calls)
            continue;
        const struct arc_meaning *meaning = ends_of(reader, first_index + i, &arcs[i]);
        const uint32_t callee = meaning->callee_plus_one - 1;
        builder_prefetch_arc(reader->builder, meaning->caller, callee);
        if ((size_t)callee * 2 + 1 < reader->given.count)
            prefetch(&reader->given.items[(size_t)callee * 2 + 1]);
    }
}
