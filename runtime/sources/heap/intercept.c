#include "sources/heap/intercept.h"

#include "base/recording.h"
#include "base/settings.h"
#include "sources/heap/live.h"
#include "thread/thread.h"

struct interception interceptions[INTERCEPTIONS];

/* The allocator call in progress: its return address, and where that is on the stack. */
static _Thread_local struct outer_call {
    const volatile uintptr_t *return_slot;
    uintptr_t return_address;
} outer __attribute__((tls_model("initial-exec")));

/* Whether the allocator is calling itself, as `new` calls malloc. An exception may have left the
 * outer call without our knowing, so it must still be on the stack. */
static bool is_nested(const struct heap_call *call)
{
    const uintptr_t distance = (uintptr_t)outer.return_slot - (uintptr_t)call->return_slot;
    if (distance && distance < SAME_STACK_SPAN && *outer.return_slot == outer.return_address)
        return true;
    outer.return_slot = NULL;
    return false;
}

static uintptr_t call_original(const struct interception *interception,
                               const struct heap_call *call, bool nested)
{
    typedef uintptr_t allocator(uintptr_t, uintptr_t, uintptr_t);
    allocator *original = (allocator *)interception->redirection.original;
    if (!nested)
        outer = (struct outer_call){call->return_slot, *call->return_slot};
    const uintptr_t result = original(call->arguments[0], call->arguments[1], call->arguments[2]);
    if (!nested)
        outer.return_slot = NULL;
    return result;
}

static uint64_t bytes_requested(const struct heap_function *function, const struct heap_call *call)
{
    const uint64_t count = function->count == NO_ARGUMENT ? 1 : call->arguments[function->count];
    uint64_t bytes;
    return __builtin_mul_overflow(call->arguments[function->size], count, &bytes) ? UINT64_MAX
                                                                                  : bytes;
}

/* 0 if the request was refused. */
static uintptr_t block_given(const struct heap_function *function, const struct heap_call *call)
{
    if (function->action != HEAP_ALLOCATES_INTO)
        return call->result;
    return (int)call->result == 0 ? *(const uintptr_t *)call->arguments[0] : 0;
}

static void record(const struct heap_call *call, uintptr_t address, uint64_t bytes)
{
    struct thread *thread = this_thread ? this_thread : thread_current();
    if (is_paused() || (thread && thread->unrecorded))
        return;
    struct lane *lane = thread ? lane_acquire(thread->lanes, (uintptr_t)call) : NULL;
    if (!lane || lane->level) {
        /* From a signal handler, with the thread's table perhaps half written. */
        store_loss(CPROF_LOSS_SAMPLES, 1);
    } else {
        struct sample_table *table = &thread->samples[SAMPLES_OF_CALLS];
        const struct registers caller = {
            .pc = arch_plain_address(*call->return_slot), .sp = call->sp, .fp = call->fp};
        const bool follows = event_wanted(CPROF_EVENT_HEAP_LIVE);
        if (follows)
            table->list.item_size = sizeof(struct cprof_holder);
        struct cprof_sample *item = samples_add_allocation(table, &lane->stack, &caller, bytes);
        if (item && follows)
            live_add(thread, (struct cprof_holder *)item, address, bytes);
    }
    if (lane)
        lane_release(lane);
}

void heap_intercept(struct heap_call *call)
{
    const struct interception *interception = &interceptions[call->entry_offset / ENTRY_SIZE];
    const struct heap_function *function = interception->function;
    const bool nested = is_nested(call);
    fork_notice();

    /* A block leaves the table before the allocator can give its address to another thread. Nested
     * calls count here too: a new-handler frees the program's blocks. */
    struct taken_block old;
    const bool frees = function->action >= HEAP_REALLOCATES && call->arguments[0] &&
                       event_wanted(CPROF_EVENT_HEAP_LIVE) && live_take(call->arguments[0], &old);
    if (function->action == HEAP_FREES) {
        if (frees)
            live_release(&old);
        call_original(interception, call, nested);
        return;
    }

    call->result = call_original(interception, call, nested);
    const uint64_t bytes = bytes_requested(function, call);
    const uintptr_t address = block_given(function, call);
    /* realloc returns NULL when it fails, but also when it frees. */
    if (frees && !address && bytes)
        live_put_back(&old);
    else if (frees)
        live_release(&old);
    if (address && !nested)
        record(call, address, bytes);
}
