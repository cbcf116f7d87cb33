#include "sources/latency/stopwatch.h"

#include <string.h>

#include "base/recording.h"
#include "base/seccomp.h"
#include "sample/timeline.h"
#include "sources/latency/symbols.h"
#include "unwind/unwind.h"

enum { PER_PAGE = 64, LONGEST_SEARCH = 1024 };

struct stopwatch {
    struct cprof_latency *record;
    uint64_t least_slow_ns; /* What a call must exceed to be among the record's slowest. */
    uint64_t start_ns;
    /* The call that is being timed: its caller's registers, or else the hooks' arc; or neither. */
    uintptr_t sp, return_address, code;
    const struct cprof_arc *arc;
    uintptr_t inner_sp; /* Of the outermost recursive call that is open within it, or 0. */
    uint64_t inner_calls;
    uintptr_t busy_sp; /* Not 0 while it is being changed, which a signal may interrupt. */
    cprof_ref thread;  /* Whose `record` is. */
};

struct thread_stopwatches {
    struct item_list records;
    struct stopwatch *pages[STOPWATCHES / PER_PAGE];
};

/* libc's clock_gettime may be a sanitizer's, or one of the timed functions. */
static int (*read_clock)(clockid_t clock, struct timespec *now);

/* For what runs on every timed call. */
#define INLINE static inline __attribute__((always_inline))

INLINE uint64_t now_ns(void)
{
    struct timespec now;
    if (read_clock && !load_relaxed(&vdso_is_unsafe) && read_clock(CLOCK_MONOTONIC, &now) == 0)
        return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
    return clock_ns(CLOCK_MONOTONIC);
}

/* The state may have been another thread's, whose open calls never returned. */
static void forget_open_calls(struct thread *thread)
{
    for (size_t i = 0; thread->stopwatches && i < STOPWATCHES / PER_PAGE; i++) {
        struct stopwatch *page = thread->stopwatches->pages[i];
        for (struct stopwatch *each = page; page && each < page + PER_PAGE; each++)
            *each = (struct stopwatch){each->record, each->least_slow_ns, .thread = each->thread};
    }
}

void stopwatches_start(void)
{
    static struct thread_watcher watcher = {.started = forget_open_calls};
    const uintptr_t address = vdso_function("__vdso_clock_gettime");
    read_clock =
        (__typeof__(read_clock))(address ? address : vdso_function("__kernel_clock_gettime"));
    threads_watch(&watcher);
}

static struct stopwatch *find(const struct thread *thread, uint32_t number)
{
    struct stopwatch *page =
        thread && thread->stopwatches ? thread->stopwatches->pages[number / PER_PAGE] : NULL;
    return page ? &page[number % PER_PAGE] : NULL;
}

static void add_record(struct thread *thread, struct stopwatch *watch,
                       const struct stopwatch_name *name)
{
    struct item_list *list = &thread->stopwatches->records;
    if (list->thread != thread->ref) {
        *list = ITEM_LIST(CPROF_TAG_LATENCY, struct cprof_latency);
        list->thread = thread->ref;
    }
    *watch = (struct stopwatch){list_reserve(list, NULL), .thread = thread->ref};
    if (!watch->record)
        return;
    memset(watch->record, 0, sizeof *watch->record);
    watch->record->address = name->address;
    watch->record->module = name->module;
    list_commit(list);
}

static __attribute__((noinline)) struct stopwatch *make(struct thread *thread,
                                                        const struct stopwatch_name *name)
{
    const signal_mask saved = signals_block();
    if (!thread->stopwatches)
        thread->stopwatches = thread_part(sizeof *thread->stopwatches);
    if (thread->stopwatches && !find(thread, name->number))
        thread->stopwatches->pages[name->number / PER_PAGE] =
            thread_part(PER_PAGE * sizeof(struct stopwatch));
    struct stopwatch *watch = find(thread, name->number);
    if (watch && watch->thread != thread->ref)
        add_record(thread, watch, name);
    signals_restore(saved);
    return watch;
}

/* A signal handler that calls the function just then goes untimed. If it jumped out instead of
 * returning, the thread is now further up its stack. */
static bool take(struct stopwatch *watch)
{
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (watch->busy_sp > here)
        return false;
    watch->busy_sp = here;
    signal_fence();
    return true;
}

static void release(struct stopwatch *watch)
{
    signal_fence();
    watch->busy_sp = 0;
}

INLINE struct stopwatch *take_for_entry(const struct stopwatch_name *name)
{
    struct thread *thread = thread_if_started();
    thread = thread ? thread : thread_current();
    if (!thread || thread->unrecorded)
        return NULL;
    struct stopwatch *watch = find(thread, name->number);
    if (!watch || watch->thread != thread->ref)
        watch = is_paused() ? NULL : make(thread, name);
    return watch && watch->record && take(watch) ? watch : NULL;
}

/* During a pause the call is only followed, so that its recursion is not taken for calls. */
INLINE void begin(struct stopwatch *watch, const struct registers *caller,
                  const struct cprof_arc *arc)
{
    watch->sp = caller->sp;
    watch->return_address = caller->pc;
    watch->arc = arc;
    watch->inner_sp = watch->inner_calls = 0;
    watch->start_ns = is_paused() ? 0 : now_ns();
    if (watch->start_ns)
        store_relaxed(&watch->record->entered, watch->record->entered + 1);
}

static __attribute__((noinline)) bool is_on_stack(const struct stopwatch *watch,
                                                  const struct registers *caller)
{
    struct unwind_cursor cursor;
    struct unwind_frame frame = {0};
    unwind_from_call(&cursor, caller, this_thread->machine_stack.known);
    for (unsigned steps = 0; cursor.sp < watch->sp; steps++) {
        const enum unwind_result result = unwind_step(&cursor, &frame);
        if (result != UNWIND_STEPPED || steps == LONGEST_SEARCH)
            return result != UNWIND_OUTERMOST;
    }
    return cursor.sp == watch->sp && cursor.pc == watch->return_address &&
           frame.function == watch->code;
}

/* A call from deeper in the stack may also come after a longjmp out of the one being timed. Only
 * the unwinder can tell, so it is asked for that one's own recursive calls, and for few others. */
static bool is_recursive(struct stopwatch *watch, const struct registers *caller)
{
    if (watch->arc)
        return arc_is_open(watch->arc);
    if (caller->sp >= watch->sp)
        return false;
    watch->inner_calls++;
    if (caller->sp >= watch->inner_sp)
        watch->inner_sp = caller->sp;
    else if (watch->inner_calls & (watch->inner_calls - 1))
        return true;
    return is_on_stack(watch, caller);
}

void stopwatch_enter(const struct stopwatch_name *name, uintptr_t code,
                     const struct registers *caller)
{
    struct stopwatch *watch = take_for_entry(name);
    if (!watch)
        return;
    if (!is_recursive(watch, caller)) {
        watch->code = code;
        begin(watch, caller, NULL);
    }
    release(watch);
}

void stopwatch_enter_arc(const struct stopwatch_name *name, const struct cprof_arc *arc,
                         bool takes_over)
{
    struct stopwatch *watch =
        arc->flags & (CPROF_ARC_INNER | CPROF_ARC_REPEAT) ? NULL : take_for_entry(name);
    if (!watch)
        return;
    if (takes_over && watch->sp) {
        watch->sp = 0;
        watch->arc = arc;
    } else {
        begin(watch, &(struct registers){0}, arc);
    }
    release(watch);
}

static struct stack_place stack_at(const struct registers *at, bool holds_lane)
{
    struct stack_place place = {0};
    struct lane *lane = holds_lane ? this_thread->lanes : thread_acquire_lane((uintptr_t)&place);
    /* In a higher lane, this is a handler that may have interrupted the table's other user. */
    if (lane && !lane->level)
        place = stack_of_call(&this_thread->samples[SAMPLES_OF_CALLS], &lane->stack, at);
    if (lane && !holds_lane)
        lane_release(lane);
    return place;
}

static struct cprof_slow_call *least_slow(struct cprof_latency *record)
{
    struct cprof_slow_call *least = record->slowest;
    for (size_t i = 1; i < CPROF_SLOWEST_CALLS; i++)
        if (record->slowest[i].elapsed_ns < least->elapsed_ns)
            least = &record->slowest[i];
    return least;
}

static __attribute__((noinline)) void keep_slow_call(struct stopwatch *watch, uint64_t elapsed_ns,
                                                     const struct registers *at)
{
    const struct stack_place place = stack_at(at, watch->arc != NULL);
    struct cprof_slow_call *call = least_slow(watch->record);
    store_relaxed(&call->elapsed_ns, 0);
    signal_fence();
    *call = (struct cprof_slow_call){.start_ns = timeline_elapsed(watch->start_ns),
                                     .node = place.node,
                                     .top = place.top,
                                     .tid = (uint32_t)this_thread->tid};
    publish(&call->elapsed_ns, elapsed_ns);
    watch->least_slow_ns = least_slow(watch->record)->elapsed_ns;
}

INLINE void end(struct stopwatch *watch, const struct registers *at)
{
    const uint64_t end_ns = watch->start_ns ? now_ns() : 0;
    if (!take(watch))
        return;
    if (end_ns) {
        struct cprof_latency *record = watch->record;
        const uint64_t elapsed_ns = end_ns > watch->start_ns ? end_ns - watch->start_ns : 1;
        uint64_t *bucket = &record->buckets[cprof_latency_bucket(elapsed_ns)];
        if (elapsed_ns > record->max_ns)
            store_relaxed(&record->max_ns, elapsed_ns);
        if (elapsed_ns < record->min_ns || !record->min_ns)
            store_relaxed(&record->min_ns, elapsed_ns);
        store_relaxed(&record->total_ns, record->total_ns + elapsed_ns);
        store_relaxed(bucket, *bucket + 1);
        if (elapsed_ns > watch->least_slow_ns)
            keep_slow_call(watch, elapsed_ns, at);
    }
    watch->sp = 0;
    watch->arc = NULL;
    release(watch);
}

void stopwatch_leave(const struct stopwatch_name *name, const struct registers *caller)
{
    struct stopwatch *watch = find(thread_if_started(), name->number);
    if (watch && caller->sp == watch->sp)
        end(watch, &(struct registers){watch->return_address, caller->sp, .fp = caller->fp});
    else if (watch && caller->sp >= watch->inner_sp)
        watch->inner_sp = 0;
}

void stopwatch_leave_arc(const struct stopwatch_name *name, const struct cprof_arc *arc,
                         const struct registers *at)
{
    struct stopwatch *watch = find(this_thread, name->number);
    if (watch && watch->arc == arc)
        end(watch, at);
}
