#include "sources/wall/visit.h"

#include "sample/timeline.h"
#include "sources/wall/thread_state.h"
#include "stack/liveness.h"
#include "stack/machine_frame.h"

enum { ATTEMPTS = 3 };

/* What the last visit found. It holds for as long as the thread's CPU clock stands still. */
struct thread_wall {
    uint64_t cpu_ns;
    struct thread_state state;
    struct stack_place place;           /* If it is blocked. */
    struct machine_stack machine_stack; /* A copy, since only the thread may change its own. */
    uint64_t unplaced;                  /* Running time from before its first sample. */
    uint64_t now_ns;                    /* Of the latest visit. */
    struct timeline_stream stream;
};

static struct arena arena RESET_ON_FORK;

static struct frame *shadow_top(const struct thread *thread)
{
    return stack_top_from_outside(&thread->lanes->stack);
}

static struct stack_place unwind_blocked(struct thread *thread, struct thread_wall *last)
{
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

static void add(struct thread *thread, struct stack_place place, uint64_t elapsed, uint64_t wait)
{
    const struct cprof_sample *item =
        samples_add(&thread->samples[SAMPLES_OF_WALL],
                    &(struct sample){place, CPROF_EVENT_WALL, elapsed, wait});
    timeline_add(&thread->wall->stream, CPROF_EVENT_WALL, item ? item->self : 0,
                 thread->wall->now_ns, elapsed);
}

/* A running thread is where its own samples say. Until it has one, only exit hooks can tell. */
static void add_running(struct thread *thread, struct thread_wall *last, uint64_t elapsed)
{
    const struct cprof_sample *own = load_published(&thread->samples[SAMPLES_OF_SIGNALS].latest);
    struct stack_place place = {0};
    if (own)
        place = (struct stack_place){own->pc, own->node, own->top, own->flags, NULL};
    else if (!frame_may_linger(shadow_top(thread)))
        place = place_by_hooks(thread);
    last->unplaced += elapsed;
    if (own || place.top) {
        add(thread, place, last->unplaced, 0);
        last->unplaced = 0;
    }
}

/* Where a thread ran before it blocked says nothing about where it will run afterwards. */
static void end_running(struct thread *thread, struct thread_wall *last)
{
    const struct cprof_sample **latest = &thread->samples[SAMPLES_OF_SIGNALS].latest;
    if (last->unplaced && load_relaxed(latest))
        add_running(thread, last, 0);
    store_relaxed(latest, NULL);
}

void wall_visit(struct thread *thread, uint64_t now_ns, uint64_t elapsed)
{
    thread->wall = thread->wall ? thread->wall : arena_take(&arena, sizeof *thread->wall);
    struct thread_wall *last = thread->wall;
    if (!last) {
        store_loss(CPROF_LOSS_SAMPLES, 1);
        return;
    }
    last->now_ns = now_ns;
    const uint64_t cpu_before = last->cpu_ns;
    look(thread, last);
    if (last->state.activity == THREAD_BLOCKED) {
        end_running(thread, last);
        last->place.flags |= CPROF_SAMPLE_BLOCKED;
        add(thread, last->place, elapsed, last->state.wait);
    } else if (last->state.activity == THREAD_RUNNING || last->cpu_ns - cpu_before > elapsed / 2) {
        add_running(thread, last, elapsed);
    } else {
        struct stack_place place = place_by_hooks(thread);
        place.flags |= CPROF_SAMPLE_BLOCKED;
        add(thread, place, elapsed, 0);
        store_loss(CPROF_LOSS_WAITS_UNSEEN, 1);
    }
}

void wall_forget(struct thread *finished)
{
    store_relaxed(&finished->samples[SAMPLES_OF_SIGNALS].latest, NULL);
    if (!finished->wall)
        return;
    if (finished->wall->unplaced)
        add(finished, (struct stack_place){.flags = CPROF_SAMPLE_NO_PC}, finished->wall->unplaced,
            0);
    *finished->wall = (struct thread_wall){.stream = finished->wall->stream};
}
