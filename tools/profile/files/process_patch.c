#include "profile/files/process_patch.h"

#include "base/number_text.h"
#include "object/data_symbols.h"
#include "profile/files/process_imports.h"
#include "profile/source/user_code.h"

#include <string.h>

static void note_module(const struct process_reader *reader, const struct module *module,
                        const struct cprof_patched_module *facts)
{
    static const char *const reasons[] = {
        [CPROF_PATCH_DECLINED] = "it has a runtime that reads or moves its own code",
        [CPROF_PATCH_TOO_LATE] = "it was already running when cprof learnt of it",
        [CPROF_PATCH_NO_MEMORY] = "there was no memory near it for cprof's code",
        [CPROF_PATCH_FORBIDDEN] = "the system forbids changing code",
    };
    struct profile *profile = builder_profile(reader->builder);
    const char *name = profile->images.items[module->image].name;
    struct object *object = profile->images.items[module->image].object;
    if (facts->state < COUNT_OF(reasons) && reasons[facts->state])
        profile_note(profile, "not-counted", "Calls within %s were not counted: %s.", name,
                     reasons[facts->state]);
    else if (facts->state == CPROF_PATCH_COUNTED && !facts->functions &&
             !(object && is_data_library(object_elf(object))))
        profile_note(profile, "not-counted",
                     "Calls within %s were not counted: it has no unwind tables to find its "
                     "functions by. Build it with -fasynchronous-unwind-tables.",
                     name);
    /* One that is called only through pointers has no row to mark. */
    else if (facts->inexact_functions && !is_system_library(&profile->images.items[module->image]))
        profile_note(
            profile, "not-patched",
            "%s of the %s functions in %s could not be patched, so any calls of them through "
            "pointers are not counted.",
            count_text(facts->inexact_functions).text, count_text(facts->functions).text, name);
}

void read_patched_modules(struct process_reader *reader)
{
    bool was_asked = false, any_chosen = false;
    for (size_t i = 0; i < reader->file->records.count; i++) {
        const struct file_record *record = &reader->file->records.items[i];
        for (uint32_t at = 0;
             record->header.tag == CPROF_TAG_PATCHED_MODULE && at < record->header.count; at++) {
            struct cprof_patched_module facts;
            profile_file_item(reader->file, record, at, &facts, sizeof facts);
            struct module *module = reader_module(reader, facts.module);
            if (!module)
                continue;
            module->is_patched |= facts.state == CPROF_PATCH_COUNTED;
            /* As under -pg, a function is what is left of it after inlining. */
            module->has_pg_hooks |= module->is_patched;
            note_module(reader, module, &facts);
            was_asked = true;
            any_chosen |= facts.state != CPROF_PATCH_NOT_CHOSEN;
        }
    }
    /* Of a run's later processes, many are not meant to match. */
    if (was_asked && !any_chosen && builder_profile(reader->builder)->processes.count == 0)
        profile_note(builder_profile(reader->builder), "not-counted",
                     "%s: The globs of --count matched none of the files of this process.",
                     reader->file->path);
}

struct counted_call {
    struct cprof_routed_call stored;
    uint32_t callee;
    uint32_t next_alike; /* With the same return address and callee, or NO_ID. */
};

struct counted_calls {
    struct process_reader *reader;
    ARRAY(struct counted_call) calls;
    struct map by_site; /* The last call that an entry counted, by return address and callee. */
};

static bool is_patched(const struct process_reader *reader, cprof_module_id id)
{
    const struct module *module = reader_module(reader, id);
    return module && module->is_patched;
}

static const struct symbol *symbol_starting_at(const struct process_reader *reader,
                                               struct code_address code)
{
    const struct profile *profile = builder_profile(reader->builder);
    struct object *object = code.image == NO_ID ? NULL : profile->images.items[code.image].object;
    const struct symbol *symbol = object ? object_symbol_at(object, code.address) : NULL;
    return symbol && symbol->address == code.address ? symbol : NULL;
}

/* NO_ID if these are no calls, or are counted in another way. */
static uint32_t callee_of(struct process_reader *reader, const struct cprof_routed_call *stored)
{
    const struct cprof_call *call = &stored->call;
    struct code_address target = reader_address(reader, call->target_module, call->target);
    if (!(stored->flags & CPROF_CALL_IMPORT)) {
        /* The runtime can take a harmless cold part for a function. */
        const struct symbol *symbol = stored->jump ? symbol_starting_at(reader, target) : NULL;
        return symbol && strstr(symbol->name, ".cold")
                   ? NO_ID
                   : function_of_pg_hook(reader->builder, target);
    }
    const char *name = reader_text(reader, stored->name, NULL);
    const struct module *module = NULL;
    reader->broken_references += !name;
    target = import_target(reader, name, call->target_module, call->target, &module);
    if (stored->flags & CPROF_CALL_FORWARDED)
        return function_of_pg_hook(reader->builder, target);
    return module && module->is_patched ? NO_ID : import_callee(reader, name, target);
}

static void gather(struct counted_calls *thread, const struct file_record *record)
{
    for (uint32_t at = 0; at < record->header.count; at++) {
        struct counted_call call = {.next_alike = NO_ID};
        profile_file_item(thread->reader->file, record, at, &call.stored,
                          record->header.tag == CPROF_TAG_CALL ? sizeof call.stored.call
                                                               : sizeof call.stored);
        call.callee = call.stored.call.calls ? callee_of(thread->reader, &call.stored) : NO_ID;
        if (call.callee != NO_ID)
            array_push(&thread->calls, call);
    }
}

static uint64_t site_key(const struct counted_call *call)
{
    return call->stored.call.site ^ (uint64_t)call->stored.call.site_module << 48;
}

/* A forwarded tail call was counted again at its callee's entry, under the same return address. */
static void take_over_forwarded(struct counted_calls *thread)
{
    struct counted_call *const calls = thread->calls.items;
    for (uint32_t i = 0; i < thread->calls.count; i++)
        if (calls[i].stored.flags & CPROF_CALL_FORWARDED)
            map_intern(&thread->by_site, site_key(&calls[i]), calls[i].callee, i);
    /* Each list starts at the first forwarded call, and goes on with those that entries counted. */
    for (uint32_t i = 0; thread->by_site.count && i < thread->calls.count; i++) {
        const uint32_t head = map_get(&thread->by_site, site_key(&calls[i]), calls[i].callee);
        if (head != NO_ID && !(calls[i].stored.flags & CPROF_CALL_FORWARDED)) {
            calls[i].next_alike = calls[head].next_alike;
            calls[head].next_alike = i;
        }
    }
    for (size_t i = 0; i < thread->calls.count; i++) {
        struct counted_call *tail = &calls[i];
        if (!(tail->stored.flags & CPROF_CALL_FORWARDED))
            continue;
        uint64_t wanted = tail->stored.call.calls;
        uint32_t *next = &calls[map_get(&thread->by_site, site_key(tail), tail->callee)].next_alike;
        while (wanted && *next != NO_ID) {
            uint64_t *counted = &calls[*next].stored.call.calls;
            const uint64_t taken = wanted < *counted ? wanted : *counted;
            *counted -= taken;
            wanted -= taken;
            if (!*counted)
                *next = calls[*next].next_alike;
        }
        tail->stored.call.calls -= wanted;
    }
}

/* The code that starts a program or a thread is no caller. */
static uint32_t caller_at(struct process_reader *reader, cprof_module_id id, uint64_t address,
                          uint32_t callee)
{
    const struct module *module = reader_module(reader, id);
    if (!module || module->is_runtime)
        return NO_ID;
    const uint32_t caller = reader_function_at(reader, id, address);
    const struct function *functions = builder_profile(reader->builder)->functions.items;
    /* A function without a name could as well be qsort's. */
    const bool starts = (functions[caller].has_symbol && reader_is_start_up(reader, caller)) ||
                        (!strcmp(functions[callee].symbol, "main") && !is_patched(reader, id));
    return starts ? NO_ID : caller;
}

static void add_call(struct process_reader *reader, const struct counted_call *call)
{
    const struct cprof_routed_call *stored = &call->stored;
    const cprof_module_id module = stored->jump ? stored->jump_module : stored->call.site_module;
    const uint64_t place = (stored->jump ? stored->jump : stored->call.site) - 1;
    const uint32_t caller = caller_at(reader, module, place, call->callee);
    const uint32_t location =
        caller == NO_ID || stored->flags & CPROF_CALL_INFERRED
            ? NO_ID
            : location_at(reader->builder, reader_address(reader, module, place), LOCATION_OF_CALL);
    builder_thread_calls(reader->builder, stored->call.calls);
    builder_calls(reader->builder, builder_site(reader->builder, caller, call->callee, location),
                  (struct counts){.calls = stored->call.calls});
    if (stored->flags & CPROF_CALL_IMPORT && !stored->jump)
        note_import_called(reader->builder, reader_address(reader, module, stored->call.site),
                           call->callee);
    if (stored->jump)
        note_tail_call(reader, caller, call->callee);
    else
        note_plain_call(reader, &stored->call, call->callee);
    if (stored->flags & CPROF_CALL_INEXACT)
        builder_calls_inexact(reader->builder, call->callee);
}

void read_thread_patched_calls(struct process_reader *reader, const struct thread_records *records)
{
    struct counted_calls thread = {.reader = reader};
    for (size_t i = 0; i < records->count; i++) {
        const uint32_t tag = records->items[i]->header.tag;
        if (tag == CPROF_TAG_CALL || tag == CPROF_TAG_ROUTED_CALL)
            gather(&thread, records->items[i]);
    }
    take_over_forwarded(&thread);
    for (size_t i = 0; i < thread.calls.count; i++)
        if (thread.calls.items[i].stored.call.calls)
            add_call(reader, &thread.calls.items[i]);
    array_free(&thread.calls);
    map_free(&thread.by_site);
}
