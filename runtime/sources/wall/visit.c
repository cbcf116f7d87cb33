#include "sources/wall/visit.h"

#include "sample/timeline.h"
#include "sources/wall/thread_state.h"
#include "stack/liveness.h"
#include "stack/machine_frame.h"

enum { ATTEMPTS = 3, UNPLACED_SPANS = 32 };

struct time_span {
    uint64_t end_ns, length;
};

/* What the last visit found. It holds for as long as the thread's CPU clock stands still. */
struct thread_wall {
    uint64_t cpu_ns;
    struct thread_state state;
    struct stack_place place;           /* If it is blocked. */
    struct machine_stack machine_stack; /* A copy, since only the thread may change its own. */
    /* When it has run without a sample to say where. Waits may lie between them. */
    struct time_span unplaced[UNPLACED_SPANS];
    size_t unplaced_count;
    struct stack_place by_hooks; /* Where it ran at the last of those, if `top` is not 0. */
    struct timeline_stream stream;
};

static struct arena arena RESET_ON_FORK;

static struct frame *shadow_top(const struct thread *thread)
{
    return stack_top_from_outside(&thread->lanes->stack);
}

/* The runtime's wrappers also make some of the program's system calls, but neither of these. */
static bool waits_for_runtime(const struct thread_state *state)
{
    const uint64_t call = (state->wait >> CPROF_WAIT_CALL_SHIFT) - 1;
    return (call == SYS_futex || call == SYS_nanosleep) &&
           module_is_runtime_code(module_at(state->pc), state->pc);
}

static struct stack_place unwind_blocked(struct thread *thread, struct thread_wall *last)
{
    if (waits_for_runtime(&last->state))
        return overhead_place();
    const struct shadow_stack *shadow = &thread->lanes->stack;
    if (last->machine_stack.known.end != thread->machine_stack.known.end)
        last->machine_stack = thread->machine_stack;
    machine_stack_has(&last->machine_stack, last->state.sp);
    struct walk_start start = {.hooked = {shadow, shadow_top(thread)}, .allowance = 1024};
    unwind_from_call(&start.cursor, &(struct registers){.pc = last->state.pc, .sp = last->state.sp},
                     last->machine_stack.known);
    start.cursor.is_interrupted = start.cursor.stack.is_remote = true;
    return walk_stack(&thread->samples[SAMPLES_OF_WALL].walker, &start);
}

/* A thread that wakes while its stack is read has left that stack, so the reading is repeated. */
static void look(struct thread *thread, struct thread_wall *last)
{
    uint64_t cpu_ns = clock_ns(thread_cpu_clock(thread->tid));
    for (unsigned attempt = 0; cpu_ns != last->cpu_ns; attempt++) {
        last->cpu_ns = cpu_ns;
        last->state = attempt < ATTEMPTS ? thread_state_read(thread->tid)
                                         : (struct thread_state){.activity = THREAD_RUNNING};
        if (last->state.activity != THREAD_BLOCKED)
            return;
        last->place = unwind_blocked(thread, last);
        cpu_ns = clock_ns(thread_cpu_clock(thread->tid));
    }
}

/* Every frame up to a top that was once published holds a valid arc, even if the thread runs. */
static struct stack_place place_by_hooks(struct thread *thread)
{
    const struct shadow_stack *shadow = &thread->lanes->stack;
    struct walk_start start = {.cursor.stack.is_remote = true,
                               .hooked = {shadow, find_waiting(shadow, shadow_top(thread))}};
    return walk_stack(&thread->samples[SAMPLES_OF_WALL].walker, &start);
}

static void add(struct thread *thread, struct stack_place place, struct time_span span,
                uint64_t wait)
{
    const struct cprof_sample *item =
        samples_add(&thread->samples[SAMPLES_OF_WALL],
                    &(struct sample){place, CPROF_EVENT_WALL, span.length, wait});
    timeline_add(&thread->wall->stream, CPROF_EVENT_WALL, item ? item->self : 0, span.end_ns,
                 span.length);
}

static void add_unplaced(struct thread *thread, struct stack_place place)
{
    struct thread_wall *last = thread->wall;
    for (size_t i = 0; i < last->unplaced_count; i++)
        add(thread, place, last->unplaced[i], 0);
    last->unplaced_count = 0;
}

static void keep_unplaced(struct thread_wall *last, struct time_span span)
{
    const size_t count = last->unplaced_count;
    if (count == UNPLACED_SPANS ||
        (count && last->unplaced[count - 1].end_ns == span.end_ns - span.length))
        span.length += last->unplaced[--last->unplaced_count].length;
    last->unplaced[last->unplaced_count++] = span;
}

/* A running thread is where its own samples say. Without one, only exit hooks can tell. */
static void place_unplaced(struct thread *thread)
{
    const struct cprof_sample *own = load_published(&thread->samples[SAMPLES_OF_SIGNALS].latest);
    if (own)
        add_unplaced(thread, (struct stack_place){own->pc, own->node, own->top, own->flags, NULL});
    else if (thread->wall->by_hooks.top)
        add_unplaced(thread, thread->wall->by_hooks);
    thread->wall->by_hooks.top = 0;
}

/* What the hooks say waits until the next visit. A sample must stand for the time before it as well
 * as after, or what runs first after a wait would get too much. */
static void add_running(struct thread *thread, struct time_span span)
{
    place_unplaced(thread);
    keep_unplaced(thread->wall, span);
    if (load_relaxed(&thread->samples[SAMPLES_OF_SIGNALS].latest))
        place_unplaced(thread);
    else if (!frame_may_linger(shadow_top(thread)))
        thread->wall->by_hooks = place_by_hooks(thread);
}

/* Where a thread ran before it blocked says nothing about where it will run afterwards. */
static void end_running(struct thread *thread)
{
    place_unplaced(thread);
    store_relaxed(&thread->samples[SAMPLES_OF_SIGNALS].latest, NULL);
}

void wall_visit(struct thread *thread, uint64_t now_ns, uint64_t elapsed)
{
    thread->wall = thread->wall ? thread->wall : arena_take(&arena, sizeof *thread->wall);
    struct thread_wall *last = thread->wall;
    if (!last) {
        store_loss(CPROF_LOSS_SAMPLES, 1);
        return;
    }
    const struct time_span span = {now_ns, elapsed};
    const uint64_t cpu_before = last->cpu_ns;
    look(thread, last);
    if (last->state.activity == THREAD_BLOCKED) {
        end_running(thread);
        last->place.flags |= CPROF_SAMPLE_BLOCKED;
        add(thread, last->place, span, last->state.wait);
    } else if (last->state.activity == THREAD_RUNNING || last->cpu_ns - cpu_before > elapsed / 2) {
        add_running(thread, span);
    } else {
        struct stack_place place = place_by_hooks(thread);
        place.flags |= CPROF_SAMPLE_BLOCKED;
        add(thread, place, span, 0);
        store_loss(CPROF_LOSS_WAITS_UNSEEN, 1);
    }
}

void wall_forget(struct thread *finished)
{
    store_relaxed(&finished->samples[SAMPLES_OF_SIGNALS].latest, NULL);
    if (!finished->wall)
        return;
    place_unplaced(finished);
    add_unplaced(finished, (struct stack_place){.flags = CPROF_SAMPLE_NO_PC});
    *finished->wall = (struct thread_wall){.stream = finished->wall->stream};
}
