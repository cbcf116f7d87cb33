#include "sample/samples.h"

#include "base/settings.h"
#include "file/stack_budget.h"
#include "unwind/stubs.h"

/* The frames of long walks that each may add to its usual cost. */
enum { SIGNAL_ALLOWANCE = 1024, CALL_ALLOWANCE = 8 };

void samples_reset(struct sample_table *table, cprof_ref thread)
{
    walker_reset(&table->walker, thread);
    table->items = (struct index){0};
    table->known_stacks = (struct known_stacks){0};
    table->latest = NULL;
    table->list = ITEM_LIST(CPROF_TAG_SAMPLE, struct cprof_sample);
    table->list.thread = thread;
}

static inline struct address_range own_stack(const struct shadow_stack *shadow, uintptr_t sp)
{
    machine_stack_has(shadow->machine, sp);
    return shadow->machine->known;
}

static inline struct hooked_frames open_frames(const struct shadow_stack *shadow)
{
    struct hooked_frames frames = {shadow, stack_top(shadow)};
    if (!frames.next)
        hooked_skip(&frames);
    return frames;
}

static __attribute__((noinline)) struct stack_place unwind_call(struct sample_table *table,
                                                                const struct shadow_stack *shadow,
                                                                const struct registers *caller,
                                                                const struct known_miss *miss)
{
    struct walk_start start;
    const struct address_range stack = own_stack(shadow, caller->sp);
    unwind_from_call(&start.cursor, caller, stack);
    start.hooked = open_frames(shadow);
    start.allowance = CALL_ALLOWANCE;
    const struct stack_place place = walk_stack(&table->walker, &start);
    if (miss)
        known_add(&table->known_stacks, &table->walker, miss,
                  (struct address_range){caller->sp, stack.end}, place);
    return place;
}

struct stack_place stack_of_call(struct sample_table *table, const struct shadow_stack *shadow,
                                 const struct registers *caller)
{
    const struct address_range stack = shadow->machine->known;
    if (!range_has(stack, caller->sp))
        return unwind_call(table, shadow, caller, NULL);
    struct known_miss miss;
    const struct known_stack *known = known_find(&table->known_stacks, caller, stack.end, &miss);
    return known ? known->place : unwind_call(table, shadow, caller, &miss);
}

/* Where in the program an instruction is, or was moved from. 0 for cprof's own. */
static uintptr_t program_pc(uintptr_t pc)
{
    const struct unwind_stubs *stubs = unwind_stubs_at(pc);
    if (!stubs)
        return module_is_runtime_code(module_at(pc), pc) ? 0 : pc;
    const struct unwind_stub_state state = stubs->describe(stubs, pc);
    return state.is_moved ? state.pc : 0;
}

/* Or in generated code, which the runtime never calls. */
static bool is_in_vdso(uintptr_t pc)
{
    const cprof_module_id module = module_known_at(pc);
    return module && module_facts(module)->flags == CPROF_MODULE_NO_FILE;
}

/* The runtime reads the clock there, for calls that it times. */
static bool is_in_vdso_for_runtime(const struct unwind_cursor *start)
{
    if (!is_in_vdso(start->pc))
        return false;
    struct unwind_cursor cursor = *start;
    struct unwind_frame frame;
    while (is_in_vdso(cursor.pc))
        if (unwind_step(&cursor, &frame) != UNWIND_STEPPED)
            return false;
    return module_is_runtime_code(module_known_at(cursor.pc), cursor.pc);
}

struct stack_place stack_of_signal(struct sample_table *table, const struct shadow_stack *shadow,
                                   const ucontext_t *context, uintptr_t pc)
{
    const struct registers at = arch_registers(context);
    const uintptr_t real_pc = program_pc(pc);
    if (stack_is_held(shadow) || !real_pc || (at.pc != pc && !program_pc(at.pc)))
        return overhead_place();
    struct walk_start start = {.hooked = open_frames(shadow), .allowance = SIGNAL_ALLOWANCE};
    unwind_from_signal(&start.cursor, context, own_stack(shadow, at.sp));
    if (settings.latency.length && is_in_vdso_for_runtime(&start.cursor))
        return overhead_place();
    struct stack_place place = walk_stack(&table->walker, &start);
    /* A counter's signal comes a few instructions late. Its own PC is the better one, unless that
     * is in another function than the stack's innermost. */
    const struct rule rule = at.pc == pc ? (struct rule){0} : rule_at(place.pc, true);
    if (!place.top || (real_pc >= place.pc - rule.before && real_pc < place.pc + rule.after))
        place.pc = real_pc;
    return place;
}

static inline struct index_key key_of(const struct sample *sample, struct stack_place place)
{
    return (struct index_key){place.pc ^ (uint64_t)sample->event << 56 ^ place.flags << 48,
                              sample->detail, (uint64_t)place.node << 32 | place.top};
}

static inline struct cprof_sample *find_item(const struct sample_table *table,
                                             const struct sample *sample, struct stack_place place)
{
    struct cprof_sample *item =
        (struct cprof_sample *)index_get(&table->items, key_of(sample, place));
    return item && module_is_loaded(item->pc_module) ? item : NULL;
}

static __attribute__((noinline)) struct cprof_sample *add_item(struct sample_table *table,
                                                               struct sample sample)
{
    struct stack_place place = sample.place;
    struct cprof_sample *item = NULL;
    if (place.node && !stack_budget_take(sizeof *item + INDEX_COST)) {
        /* Without a stack or a detail, their number is bounded by the program's size. */
        place.node = 0;
        place.flags |= CPROF_SAMPLE_CUT;
        sample.detail = 0;
        item = find_item(table, &sample, place);
    }
    if (item)
        return item;
    cprof_ref self = 0;
    item = list_reserve(&table->list, &self);
    if (!item)
        return NULL;
    const uintptr_t address = rule_address(place.pc, !(place.flags & CPROF_SAMPLE_RETURN_PC));
    *item = (struct cprof_sample){.pc = place.pc,
                                  .site = sample.detail,
                                  .node = place.node,
                                  .top = place.top,
                                  .pc_module = place.pc ? module_at(address) : 0,
                                  .event = (uint8_t)sample.event,
                                  .flags = (uint8_t)place.flags,
                                  .self = self};
    list_commit(&table->list);
    index_put(&table->items, &table->walker.arena, key_of(&sample, place), (uintptr_t)item);
    return item;
}

struct cprof_sample *samples_add(struct sample_table *table, const struct sample *sample)
{
    struct cprof_sample **kept = sample->place.item, *item = kept ? *kept : NULL;
    if (!item || item->event != sample->event || item->site != sample->detail) {
        item = find_item(table, sample, sample->place);
        item = item ? item : add_item(table, *sample);
        if (kept)
            *kept = item;
    }
    if (!item) {
        store_loss(CPROF_LOSS_SAMPLES, 1);
        return NULL;
    }
    store_relaxed(&item->hits, item->hits + 1);
    store_relaxed(&item->value, item->value + sample->value);
    if (sample->event == CPROF_EVENT_CPU)
        publish(&table->latest, item);
    return item;
}

static __attribute__((noinline)) struct cprof_sample *
add_first_allocation(struct sample_table *table, const struct shadow_stack *shadow,
                     const struct registers *caller, uint64_t bytes, struct known_stack *known)
{
    const struct stack_place place = known ? known->place : stack_of_call(table, shadow, caller);
    struct cprof_sample *item = samples_add(
        table, &(struct sample){.place = place, .event = CPROF_EVENT_HEAP, .value = bytes});
    if (known)
        known->allocations = item;
    return item;
}

struct cprof_sample *samples_add_allocation(struct sample_table *table,
                                            const struct shadow_stack *shadow,
                                            const struct registers *caller, uint64_t bytes)
{
    const struct address_range stack = shadow->machine->known;
    struct known_miss miss;
    struct known_stack *known = range_has(stack, caller->sp)
                                    ? known_find(&table->known_stacks, caller, stack.end, &miss)
                                    : NULL;
    struct cprof_sample *item = known ? known->allocations : NULL;
    if (!item)
        return add_first_allocation(table, shadow, caller, bytes, known);
    store_relaxed(&item->hits, item->hits + 1);
    store_relaxed(&item->value, item->value + bytes);
    return item;
}
