/* counting_host.h: a lane's tables without a file, modules or hooks, driven by made-up calls. */
#pragma once
#include "count/arcs.h"
#include "count/contexts.h"
#include "file/stack_budget.h"
#include "modules/modules.h"
#include "support/unit.h"

/* The file is an array, with a few items to a record so that there are many records. */
enum { HOST_FILE_SIZE = 16 << 20, HOST_RECORD_ITEMS = 12 };
static _Alignas(CPROF_RECORD_ALIGN) uint8_t host_file[HOST_FILE_SIZE];
static size_t host_used = CPROF_RECORD_ALIGN;
static struct cprof_process host_process;
struct cprof_process *stored_process = &host_process;

void *list_reserve(struct item_list *list, cprof_ref *ref)
{
    if (!list->record || list->record->count == HOST_RECORD_ITEMS) {
        list->record = (struct cprof_record *)(void *)&host_file[host_used];
        *list->record = (struct cprof_record){.item_size = list->item_size};
        host_used += sizeof *list->record + (size_t)HOST_RECORD_ITEMS * list->item_size;
    }
    uint8_t *item = (uint8_t *)(list->record + 1) + (size_t)list->record->count * list->item_size;
    if (ref)
        *ref = (cprof_ref)((item - host_file) / CPROF_REF_UNIT);
    return item;
}

void list_commit(struct item_list *list)
{
    list->record->count++;
}

const void *store_item(cprof_ref ref)
{
    return ref ? &host_file[(size_t)ref * CPROF_REF_UNIT] : NULL;
}

static uint64_t host_stack_room = UINT64_MAX;

bool stack_budget_take(uint64_t bytes)
{
    const bool fits = bytes <= host_stack_room;
    host_stack_room -= fits ? bytes : 0;
    return fits;
}

/* The program is module 1. One library at a time is loaded, from this address on. */
#define HOST_LIBRARY UINT64_C(0x7f0000000000)
static cprof_module_id host_library = 2;
uint32_t modules_generation = 1;

cprof_module_id module_at(uintptr_t address)
{
    return address < HOST_LIBRARY ? 1 : host_library;
}

cprof_module_id module_at_guessing(uintptr_t address, cprof_module_id guess)
{
    (void)guess;
    return module_at(address);
}

bool module_is_still_there(cprof_module_id id)
{
    return id <= 1 || id == host_library;
}

struct host_lane {
    struct shadow_stack stack;
    struct arc_table arcs;
    struct context_table contexts;
    uint64_t calls, unchecked_calls;
    uintptr_t depth;
};

static inline void host_open(struct host_lane *lane)
{
    *lane = (struct host_lane){.stack = {.fast = &lane->stack.own_fast, .own_fast.clock = -1},
                               .arcs.graph.arcs.list = ITEM_LIST(CPROF_TAG_ARC, struct cprof_arc)};
    contexts_open(&lane->contexts, ITEM_LIST(CPROF_TAG_CONTEXT, struct cprof_context));
    CHECK(stack_open(&lane->stack));
}

/* Also empties the file. */
static inline void host_close(struct host_lane *lane)
{
    stack_close(&lane->stack);
    arena_release(&lane->arcs.arena);
    arena_release(&lane->contexts.arena);
    host_used = CPROF_RECORD_ALIGN;
}

static inline struct arc_key host_key(const struct host_lane *lane, uintptr_t callee,
                                      uintptr_t site)
{
    return (struct arc_key){.pc = callee + 20,
                            .site = site,
                            .callee = callee,
                            .caller = arcs_name_of(&lane->arcs, stack_top(&lane->stack))};
}

/* Like the fast paths, it asks nothing about a SLOT_PLAIN. `tunes` stands for a used-up budget. */
static inline struct cprof_arc *host_call(struct host_lane *lane, uintptr_t callee, uintptr_t site,
                                          bool tunes)
{
    struct frame *top = stack_top(&lane->stack);
    const struct arc_key key = host_key(lane, callee, site);
    struct slot *slot = arc_slot(&lane->arcs, &key, top);
    if (tunes)
        slot = arcs_tune(&lane->arcs, slot, lane->calls);
    const bool unchecked = slot->key && slot_kind(slot) == SLOT_PLAIN;
    struct cprof_arc *arc = unchecked ? slot_arc(slot) : arc_to_enter(&lane->arcs, slot);
    arc_admit(&lane->arcs, slot, 1, false);
    uint64_t *context = context_enter(&lane->contexts, top, NULL, arc);
    stack_push(&lane->stack, arc, (UINT64_C(1) << 40) - 64 * ++lane->depth, context);
    arc->calls++;
    ++*context;
    lane->stack.fast->clock--;
    lane->calls++;
    lane->unchecked_calls += unchecked;
    return arc;
}

/* Leaves this many calls at once, as a longjmp does. */
static inline void host_return(struct host_lane *lane, uintptr_t calls)
{
    struct frame *kept = stack_top(&lane->stack);
    for (uintptr_t i = 0; i < calls; i++)
        kept = frame_below(kept);
    stack_pop_to(&lane->stack, kept);
    lane->depth -= calls;
}
