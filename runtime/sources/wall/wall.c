#include "sources/wall/wall.h"

#include <link.h>
#include <pthread.h>
#include <sys/prctl.h>

#include "base/descriptors.h"
#include "base/recording.h"
#include "base/seccomp.h"
#include "base/settings.h"
#include "sample/events.h"
#include "sample/unsampled.h"
#include "sources/timers/masks.h"
#include "sources/wall/visit.h"
#include "thread/clocks.h"

enum {
    BATCH =
        16, /* Threads visited under one holding of the lock, which a thread's exit waits for. */
    /* With many threads, rounds are spaced out to at least this many times their cost. */
    REST_FACTOR = 36,
    STACK_ROOM = 4 << 20,
};

static struct wall {
    struct lock lock;
    bool started, may_detach, must_stop;
    pthread_t sampler, last; /* The last to exit. */
} wall RESET_ON_FORK;

static uint8_t *stacks; /* Two, side by side. */
static size_t stack_size;

static bool is_wanted(void)
{
    return event_wanted(CPROF_EVENT_WALL) && settings.periods[CPROF_EVENT_WALL];
}

/* The sampler may be reading the stack that is about to be freed. */
static void on_thread_finished(struct thread *finished)
{
    lock_acquire(&wall.lock);
    wall_forget(finished);
    lock_release(&wall.lock);
}

/* False once no thread is left to sample. */
static bool visit_threads(uint64_t now_ns, uint64_t elapsed)
{
    bool any = false;
    for (struct thread *thread = threads_first(); thread;) {
        lock_acquire(&wall.lock);
        for (unsigned i = 0; thread && i < BATCH; i++, thread = thread->next) {
            const bool alive = !load_published(&thread->finished);
            if (alive && !is_paused())
                wall_visit(thread, now_ns, elapsed);
            any |= alive;
        }
        lock_release(&wall.lock);
    }
    return any;
}

static void sample_until_alone(void)
{
    const uint64_t period = settings.periods[CPROF_EVENT_WALL];
    /* It must not be what keeps the process alive; but a thread may be just about to register. */
    const uint64_t patience = NS_PER_SECOND / 10;
    uint64_t sampled_until = clock_ns(CLOCK_MONOTONIC), used = 0, usual_cost = 0;
    for (uint64_t idle = 0; idle < patience && !load_relaxed(&wall.must_stop);) {
        /* Random intervals, so that a program with a period of its own cannot stay in step. */
        const uint64_t mean = usual_cost * REST_FACTOR > period ? usual_cost * REST_FACTOR : period;
        const struct timespec due = ns_timespec(sampled_until + mean / 2 + random_u64() % mean);
        const long error = sys(SYS_clock_nanosleep, CLOCK_MONOTONIC, TIMER_ABSTIME, &due);
        if (error && error != -EINTR)
            return;
        if (__atomic_exchange_n(&wall.may_detach, false, __ATOMIC_ACQUIRE))
            descriptors_detach();
        const uint64_t elapsed = clock_ns(CLOCK_MONOTONIC) - sampled_until;
        sampled_until += elapsed;
        idle = visit_threads(sampled_until, elapsed) ? 0 : idle + elapsed;
        clocks_update();
        const uint64_t cost = clock_ns(CLOCK_THREAD_CPUTIME_ID) - used;
        unsampled_add(CPROF_EVENT_CPU, CPROF_CAUSE_WALL_THREAD, cost);
        used += cost;
        usual_cost = (15 * usual_cost + cost) / 16;
    }
}

/* The sampler opens files, so it has a descriptor table of its own. It must then not be the last
 * thread to exit, and a second thread is there only to outlive it. */
void *wall_thread(void *sampler)
{
    sys(SYS_prctl, PR_SET_NAME, "cprof-wall");
    /* libc leaves its own signals out of this: setuid waits for every thread to take one. */
    sigset_t programs_signals;
    sigfillset(&programs_signals);
    /* pthread_sigmask is wrapped, and would take this for the program's doing. */
    signals_change(SIG_SETMASK, mask_of(&programs_signals));
    if (sampler)
        pthread_join(*(const pthread_t *)sampler, NULL);
    else
        sample_until_alone();
    /* libc runs the program's exit handlers on the last thread, which is the program's from here.
     */
    if (!load_relaxed(&wall.must_stop) && (sampler || wall.last == wall.sampler))
        threads_set_own_stacks((struct address_range){0, 0});
    return NULL;
}

bool wall_can_run_under(const struct bpf_program *program)
{
    return bpf_allows(program,
                      SYSTEM_REQUEST(SYS_clock_nanosleep, CLOCK_MONOTONIC, TIMER_ABSTIME)) &&
           bpf_allows(program, SYSTEM_REQUEST(SYS_clock_gettime, CLOCK_MONOTONIC)) &&
           bpf_allows(program, SYSTEM_REQUEST(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID));
}

bool wall_stop(void)
{
    if (!__atomic_exchange_n(&wall.started, false, __ATOMIC_ACQUIRE))
        return false;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    store_relaxed(&wall.must_stop, true);
    pthread_join(wall.last, NULL);
    store_relaxed(&wall.must_stop, false);
    pthread_setcancelstate(cancel_state, NULL);
    return true;
}

/* libc makes some of these calls, not sys(). */
static bool sandbox_allows_threads(void)
{
    enum { CLONE3 = 435, RSEQ = ARCH_ELF_MACHINE == EM_X86_64 ? 334 : 293 };
    static const long calls[] = {CLONE3,
                                 RSEQ,
                                 SYS_set_robust_list,
                                 SYS_rt_sigprocmask,
                                 SYS_futex,
                                 SYS_clock_nanosleep,
                                 SYS_clock_gettime};
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (!sys_is_allowed(calls[i], 0))
            return false;
    return true;
}

static int add_tls_size(struct dl_phdr_info *image, size_t size, void *total)
{
    (void)size;
    for (const Elf64_Phdr *each = image->dlpi_phdr; each < image->dlpi_phdr + image->dlpi_phnum;
         each++)
        *(size_t *)total += each->p_type == PT_TLS ? each->p_memsz + each->p_align : 0;
    return 0;
}

static struct address_range stacks_range(void)
{
    return (struct address_range){(uintptr_t)stacks, (uintptr_t)stacks + 2 * stack_size};
}

/* Stacks of the runtime's do not count against the program's mlockall. libc keeps each thread's
 * share of the program's TLS on them. A forked child uses the same, unless it is running on one:
 * an exit handler may fork. */
static bool map_stacks(void)
{
    if (!stack_size) {
        stack_size = STACK_ROOM;
        dl_iterate_phdr(add_tls_size, &stack_size);
        stack_size = round_up(stack_size, LARGEST_PAGE);
    }
    if (!stacks || range_has(stacks_range(), (uintptr_t)__builtin_frame_address(0)))
        stacks = pages_map(2 * stack_size);
    if (stacks)
        threads_set_own_stacks(stacks_range());
    return stacks;
}

static bool start_thread(pthread_t *thread, uint8_t *stack, pthread_t *sampler)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    const bool started = pthread_attr_setstack(&attributes, stack, stack_size) == 0 &&
                         pthread_create(thread, &attributes, wall_thread, sampler) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void wall_start(void)
{
    if (!is_wanted() || wall.started)
        return;
    static struct thread_watcher watcher = {.finished = on_thread_finished};
    static bool is_watching;
    if (!sandbox_allows_threads()) {
        or_relaxed(&stored_writer->flags, CPROF_FILTERED_WALL);
        return;
    }
    if (!is_watching)
        threads_watch(&watcher);
    is_watching = true;
    const signal_mask saved = signals_block(); /* The program's signals are not for this thread. */
    const bool started = map_stacks() && start_thread(&wall.sampler, stacks, NULL);
    if (started && start_thread(&wall.last, stacks + stack_size, &wall.sampler))
        publish(&wall.may_detach, true);
    else
        wall.last = wall.sampler;
    signals_restore(saved);
    if (!started) {
        event_refuse(CPROF_EVENT_WALL, "its thread could not be started", true);
        return;
    }
    publish(&wall.started, true);
}
