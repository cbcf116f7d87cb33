#include "sources/patch/counters.h"

#include "base/own_code.h"
#include "base/recording.h"
#include "modules/modules.h"
#include "sources/patch/hot_sites.h"
#include "sources/patch/items.h"
#include "thread/thread.h"

enum {
    FIRST_SLOTS = 256,
    GROWTH = 4,
    /* Stubs for a site and its neighbours cost a few system calls, which a few thousand calls
     * repay. Most sites that have made this many go on to make those. */
    HOT_CALLS = 1 << 10,
};

/* In the key of an item whose site has been unloaded, so that other code there does not match. */
#define DORMANT (UINT32_C(1) << 31)

/* Only the first lane's is in the directory. The others are for signal handlers that interrupt C.
 */
struct call_table {
    struct cprof_call **slots;
    size_t capacity, count;
    uint64_t generation;
    struct call_lists lists;
    struct arena arena;
};

struct thread_calls {
    struct directory *directory;
    cprof_ref thread;
    struct call_table tables[LANES];
};

static uint64_t generation;

static size_t step_for(uint32_t key)
{
    return (uint32_t)(key * KEY_FACTOR) | 1;
}

static struct cprof_call **slot_for(const struct call_table *table, uintptr_t site, uint32_t key)
{
    for (size_t index = site / 4;; index += step_for(key)) {
        struct cprof_call **slot = &table->slots[index & (table->capacity - 1)];
        if (!*slot || ((*slot)->site == site && (*slot)->runtime_key == key))
            return slot;
    }
}

/* A probe that this interrupts may go on in the old slots, which then read as empty. */
static bool make_room(struct call_table *table)
{
    if (2 * table->count < table->capacity)
        return true;
    struct call_table larger = {.capacity =
                                    table->capacity ? table->capacity * GROWTH : FIRST_SLOTS};
    larger.slots = arena_take_populated(&table->arena, larger.capacity * sizeof(uintptr_t));
    if (!larger.slots)
        return false;
    const signal_mask saved = signals_block();
    for (size_t i = 0; i < table->capacity; i++) {
        struct cprof_call *call = table->slots[i];
        if (!call)
            continue;
        size_t index = call->site / 4;
        while (larger.slots[index & (larger.capacity - 1)])
            index += step_for(call->runtime_key);
        larger.slots[index & (larger.capacity - 1)] = call;
    }
    arena_discard(table->slots, table->capacity * sizeof(uintptr_t));
    table->slots = larger.slots;
    table->capacity = larger.capacity;
    signals_restore(saved);
    return true;
}

static void refresh(struct call_table *table)
{
    const uint64_t now = load_published(&generation);
    for (size_t i = 0; table->generation != now && i < table->capacity; i++) {
        struct cprof_call *call = table->slots[i];
        if (call)
            call->runtime_key = (call->runtime_key & ~DORMANT) |
                                (module_is_loaded(call->site_module) ? 0 : DORMANT);
    }
    table->generation = now;
}

/* Signals are blocked. The state of a thread that has ended is used again, perhaps for a new
 * record. */
static struct thread_calls *start_calls(struct thread *thread)
{
    struct thread_calls *calls = thread->calls ? thread->calls : thread_part(sizeof *calls);
    if (calls && !calls->directory)
        calls->directory = directory_new();
    if (!calls || !calls->directory)
        return NULL;
    directory_close(calls->directory);
    for (struct call_table *table = calls->tables; table < calls->tables + LANES; table++) {
        arena_release(&table->arena);
        *table = (struct call_table){.lists = call_lists_for(thread->lanes->thread)};
    }
    calls->thread = thread->lanes->thread;
    __atomic_store_n(&thread->calls, calls, __ATOMIC_SEQ_CST);
    return calls;
}

static struct thread_calls *calls_of(struct thread *thread)
{
    if (thread->calls && thread->calls->thread == thread->lanes->thread)
        return thread->calls;
    const signal_mask saved = signals_block();
    struct thread_calls *calls = start_calls(thread);
    signals_restore(saved);
    return calls;
}

/* Whoever closes a directory first says why. So whoever has filled one then looks for a reason. */
static bool must_close(const struct thread_calls *calls, uint32_t depth)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return is_paused() || calls->tables->generation != load_relaxed(&generation) ||
           depth != fork_depth;
}

static void offer(const struct thread_calls *calls, uint32_t depth)
{
    struct directory *directory = calls->directory;
    const struct call_table *table = calls->tables;
    if (this_directory == directory && load_relaxed(&directory->slots) == table->slots)
        return;
    store_relaxed(&directory->slots, NULL);
    publish(&directory->mask, table->capacity - 1);
    publish(&directory->slots, table->slots);
    this_directory = directory;
    if (must_close(calls, depth))
        directory_close(directory);
}

static bool count(struct thread *thread, size_t lane, const struct patched *image, uintptr_t site,
                  uint32_t key)
{
    const uint32_t depth = fork_depth;
    struct thread_calls *calls = calls_of(thread);
    struct call_table *table = calls ? &calls->tables[lane] : NULL;
    if (!table || !make_room(table))
        return false;
    refresh(table);
    struct cprof_call **slot = slot_for(table, site, key);
    if (!*slot) {
        table->count++;
        publish(slot, call_item_add(&table->lists, image, key, site));
        table->count -= !*slot;
    }
    if (*slot)
        arch_add_unsplit(&(*slot)->calls, 1);
    if (lane == 0)
        offer(calls, depth);
    return *slot != NULL;
}

/* The runtime calls libc while it holds locks. It has then blocked signals that no program can;
 * libc does so too at times, but blocks those of faults with them. */
static bool is_inside_runtime(uintptr_t site)
{
    enum { FIRST_OF_LIBCS_SIGNALS = 32 };
    const signal_mask mask = signals_change(SIG_BLOCK, 0);
    return mask & signal_bit(FIRST_OF_LIBCS_SIGNALS) &&
           (!(mask & signal_bit(SIGSEGV)) || range_has(own_code(), site));
}

/* libcprof.a calls libc through the program's PLT, also while its own state is half made. */
static bool is_runtime_code(uintptr_t site)
{
    return range_has(own_code(), site) || module_is_runtime_code(module_known_at(site), site);
}

void probe_missed(uintptr_t stub, uintptr_t site, uint32_t key)
{
    if (this_thread && this_thread->unrecorded)
        return;
    const struct patched *image = patched_with_stub(stub);
    if ((image->is_libc && is_inside_runtime(site)) ||
        (patched_probe(image, key)->name && is_runtime_code(site)))
        return;
    struct lane *lane = thread_acquire_lane((uintptr_t)&site);
    if (!lane)
        return;
    struct thread *thread = this_thread;
    const size_t level = (size_t)(lane - thread->lanes);
    /* The lane is another's if a signal handler has just forked. */
    if (level >= LANES || !count(thread, level, image, site, key))
        store_loss(CPROF_LOSS_CALLS, 1);
    lane_release(lane);
}

static void offer_counter(const struct hot_site *hot, struct cprof_call *call)
{
    const uint32_t depth = fork_depth;
    const struct thread_calls *calls = this_thread ? this_thread->calls : NULL;
    if (!calls || this_directory != calls->directory ||
        *slot_for(calls->tables, call->site, hot->key) != call)
        return;
    __atomic_store_n(&calls->directory->counters[hot->number], &call->calls, __ATOMIC_SEQ_CST);
    if (must_close(calls, depth))
        directory_close(calls->directory);
}

void probe_warmed(uintptr_t stub, struct cprof_call *call, uint32_t key)
{
    struct patched *image = patched_with_stub(stub);
    const struct probe *probe = patched_probe(image, key);
    if (call->calls % HOT_CALLS == 0)
        hot_site_add(image, probe, call->site);
    const struct hot_site *hot = hot_site_find(image, probe, call->site);
    if (hot)
        offer_counter(hot, call);
}

void counters_pause(void)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    for (struct thread *thread = threads_first(); thread; thread = thread->next) {
        const struct thread_calls *calls = load_published(&thread->calls);
        if (calls)
            directory_close(calls->directory);
    }
}

void counters_refresh(void)
{
    add_relaxed(&generation, 1);
    counters_pause();
}
