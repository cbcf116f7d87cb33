/* heap.c: records each successful allocation as an exact sample. */
#include <string.h>

#include "base/recording.h"
#include "sources/imports/import.h"
#include "thread/thread.h"

enum { NO_ARGUMENT = 3 };

struct allocator {
    const char *name;
    uint8_t size, count; /* Which arguments give the size. */
    bool returns_error;  /* Rather than a pointer. */
};

static const struct allocator allocators[] = {
    {"malloc", 0, NO_ARGUMENT, false},
    {"calloc", 1, 0, false},
    {"realloc", 1, NO_ARGUMENT, false},
    {"reallocarray", 2, 1, false},
    {"aligned_alloc", 1, NO_ARGUMENT, false},
    {"memalign", 1, NO_ARGUMENT, false},
    {"posix_memalign", 2, NO_ARGUMENT, true},
    {"valloc", 0, NO_ARGUMENT, false},
    {"pvalloc", 0, NO_ARGUMENT, false},
    /* C++'s new and new[]: plain, nothrow, aligned, and both. */
    {"_Znwm", 0, NO_ARGUMENT, false},
    {"_Znam", 0, NO_ARGUMENT, false},
    {"_ZnwmRKSt9nothrow_t", 0, NO_ARGUMENT, false},
    {"_ZnamRKSt9nothrow_t", 0, NO_ARGUMENT, false},
    {"_ZnwmSt11align_val_t", 0, NO_ARGUMENT, false},
    {"_ZnamSt11align_val_t", 0, NO_ARGUMENT, false},
    {"_ZnwmSt11align_val_tRKSt9nothrow_t", 0, NO_ARGUMENT, false},
    {"_ZnamSt11align_val_tRKSt9nothrow_t", 0, NO_ARGUMENT, false},
};

/* The allocator call in progress: its return address, and where that is on the stack. */
static _Thread_local uintptr_t allocator_site __attribute__((tls_model("initial-exec")));
static _Thread_local uintptr_t allocator_slot __attribute__((tls_model("initial-exec")));

const struct allocator *allocator_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(allocators); i++)
        if (strcmp(allocators[i].name, name) == 0)
            return &allocators[i];
    return NULL;
}

/* An exception may leave an allocator without our knowing, so the outer call must still be there.
 */
static bool is_nested(uintptr_t here)
{
    return allocator_slot - here < SAME_STACK_SPAN &&
           *(const volatile uintptr_t *)allocator_slot == allocator_site;
}

static void record(struct thread *thread, const struct registers *caller, uint64_t bytes)
{
    struct lane *lane = thread_acquire_lane((uintptr_t)&bytes);
    if (!lane || lane->level) {
        /* From a handler, with the table perhaps half written. */
        store_loss(CPROF_LOSS_SAMPLES, 1);
    } else if (!is_paused()) {
        struct sample_table *table = &thread->samples[SAMPLES_OF_CALLS];
        samples_add(table, &(struct sample){.place = stack_of_call(table, &lane->stack, caller),
                                            .event = CPROF_EVENT_HEAP,
                                            .value = bytes});
    }
    if (lane)
        lane_release(lane);
}

uintptr_t heap_allocate(uintptr_t a, uintptr_t b, uintptr_t c, struct import *import)
{
    const uintptr_t *frame_record = __builtin_frame_address(0);
    const struct registers caller = {.pc = arch_plain_address(frame_record[1]),
                                     .sp = (uintptr_t)__builtin_dwarf_cfa(),
                                     .fp = frame_record[0]};
    if (import->counted)
        libcall_count(import, caller.pc);
    fork_notice();
    struct thread *thread = this_thread ? this_thread : thread_current();
    if (!thread || thread->unrecorded || is_nested((uintptr_t)frame_record))
        return import_forward(a, b, c, import);

    allocator_site = frame_record[1];
    allocator_slot = (uintptr_t)&frame_record[1];
    const uintptr_t result = import_forward(a, b, c, import);
    allocator_slot = 0;
    const struct allocator *allocator = import->allocator;
    const uintptr_t arguments[] = {a, b, c, [NO_ARGUMENT] = 1};
    if (allocator->returns_error ? (int)result == 0 : result != 0)
        record(thread, &caller, arguments[allocator->size] * arguments[allocator->count]);
    return result;
}
