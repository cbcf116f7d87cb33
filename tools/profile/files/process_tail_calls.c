#include "object/machine_code.h"
#include "object/object.h"
#include "profile/files/process_reader.h"

static uint64_t site_key(cprof_module_id module, uint64_t site)
{
    return site ^ (uint64_t)module << 48;
}

/* The run-time address that the instruction before a return address names; 0 if it names none. */
static uint64_t named_target(const struct process_reader *reader, cprof_module_id module,
                             uint64_t return_address)
{
    const struct code_address site = reader_address(reader, module, return_address);
    struct object *object = site.image == NO_ID
                                ? NULL
                                : builder_profile(reader->builder)->images.items[site.image].object;
    const uint64_t target = object ? direct_call_target(object_elf(object), site.address) : 0;
    return target && elf_bytes_at(object_elf(object), target).size
               ? return_address + (target - site.address)
               : 0;
}

void note_tail_call(struct process_reader *reader, uint32_t caller, uint32_t callee)
{
    map_intern(&reader->tail_calls.jumps, caller, callee, 0);
}

void note_plain_call(struct process_reader *reader, const struct cprof_call *call, uint32_t callee)
{
    struct tail_calls *calls = &reader->tail_calls;
    const uint64_t site = site_key(call->site_module, call->site);
    const uint32_t id = (uint32_t)calls->targets.count;
    if (named_target(reader, call->site_module, call->site) == call->target ||
        map_intern(&calls->entered, site, callee, id) != id)
        return;
    array_push(&calls->targets, (struct pointer_target){callee, NO_ID});
    struct pointer_target *targets = calls->targets.items;
    const uint32_t first = map_intern(&calls->entered, site, NO_ID, id);
    if (first != id) {
        targets[id].next_of_site = targets[first].next_of_site;
        targets[first].next_of_site = id;
    }
}

/* Of the functions that a pointer or a PLT stub led to, the only one that is known to jump to
 * `callee`. */
static uint32_t only_way_to(const struct tail_calls *calls, uint64_t site, uint32_t callee)
{
    if (map_get(&calls->entered, site, callee) != NO_ID)
        return NO_ID;
    uint32_t found = NO_ID;
    for (uint32_t id = map_get(&calls->entered, site, NO_ID); id != NO_ID;
         id = calls->targets.items[id].next_of_site) {
        const uint32_t function = calls->targets.items[id].function;
        if (map_get(&calls->jumps, function, callee) == NO_ID)
            continue;
        if (found != NO_ID)
            return NO_ID;
        found = function;
    }
    return found;
}

uint32_t tail_caller(struct process_reader *reader, const struct cprof_stack_call *call,
                     uint32_t callee)
{
    if (!(reader->process.hooks & CPROF_HOOKS_PATCH))
        return NO_ID;
    const uint64_t target = named_target(reader, call->site_module, call->site);
    if (target) {
        const uint32_t called = reader_function_at(reader, call->site_module, target);
        const struct function *function =
            &builder_profile(reader->builder)->functions.items[called];
        if (function->calls_known && !function->seqs_known)
            return called == callee ? NO_ID : called;
    }
    return only_way_to(&reader->tail_calls, site_key(call->site_module, call->site), callee);
}

void tail_calls_free(struct tail_calls *calls)
{
    map_free(&calls->jumps);
    map_free(&calls->entered);
    array_free(&calls->targets);
}
