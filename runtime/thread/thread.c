#include "thread/thread.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/prctl.h>

#include "base/descriptors.h"
#include "base/startup.h"
#include "base/text.h"
#include "cprof_pool.h"

/* How much a new thread keeps apart from the finished one whose state it takes over. It gets less
 * as finished threads fill the file, so that a thread for each request does not make it endless. */
enum detail {
    OWN_TABLES,
    OWN_RECORD, /* With its name, times, samples and number of calls. */
    SHARED_RECORD,
};

enum { BYTES_FOR_TABLES = 8 << 20, BYTES_FOR_RECORDS = 32 << 20, THREADS_WITH_RECORDS = 1024 };

/* gcc forgets the model of the declaration. Any other may call the loader, which allocates. */
_Thread_local struct thread *this_thread __attribute__((tls_model("initial-exec")));

static pthread_key_t exit_key;
static bool has_exit_key;

static struct registry {
    struct lock lock;
    struct arena arena;
    struct item_list records, pooled;
    struct thread *all, *finished;
    struct thread *swept; /* Where the search for threads that left unnoticed goes on. */
    uint64_t finished_count, finished_bytes;
} registry RESET_ON_FORK;

static struct thread_watcher *watchers;
static struct address_range own_stacks;

void threads_watch(struct thread_watcher *watcher)
{
    watcher->next = watchers;
    publish(&watchers, watcher);
}

void *thread_part(size_t size)
{
    lock_acquire(&registry.lock);
    void *part = arena_take(&registry.arena, size);
    lock_release(&registry.lock);
    return part;
}

struct thread *threads_first(void)
{
    return load_published(&registry.all);
}

static void read_name(const struct thread *thread, char *name)
{
    if (thread == this_thread) {
        sys(SYS_prctl, PR_GET_NAME, name);
        return;
    }
    char buffer[64], line[CPROF_THREAD_NAME_SIZE + 1];
    struct text path = text_in(buffer, sizeof buffer);
    text_add(&path, "/proc/self/task/");
    text_add_number(&path, (uint64_t)thread->tid);
    text_add(&path, "/comm");
    const size_t length = file_read_text(buffer, line, sizeof line);
    if (length) {
        memset(name, 0, CPROF_THREAD_NAME_SIZE);
        memcpy(name, line, length - 1);
    }
}

void thread_update_record(struct thread *thread, uint64_t cpu)
{
    struct cprof_thread *record = thread->record;
    cpu = cpu ? cpu : clock_ns(thread_cpu_clock(thread->tid));
    if (cpu)
        store_relaxed(&record->cpu_ns, thread->cpu_base + cpu);
    if (thread == this_thread && thread->ref == thread->lanes->thread)
        store_relaxed(&record->calls, thread->lanes->seq_base + lanes_call_seq(thread->lanes));
    if (!(record->flags & CPROF_THREAD_SHARED))
        read_name(thread, record->name);
}

static long update_records(void *unused)
{
    (void)unused;
    for (struct thread *thread = threads_first(); thread; thread = thread->next)
        if (!load_relaxed(&thread->finished))
            thread_update_record(thread, 0);
    return 0;
}

void threads_update_records(void)
{
    /* The names of other threads are in files. */
    const struct thread *first = threads_first();
    if (!first || !first->next || with_own_descriptors(update_records, NULL) != 0)
        update_records(NULL);
}

/* Holds the lock. */
static void mark_finished(struct thread *thread)
{
    if (thread->finished)
        return;
    store_relaxed(&thread->finished, true);
    for (const struct thread_watcher *watcher = load_published(&watchers); watcher;
         watcher = watcher->next)
        if (watcher->finished)
            watcher->finished(thread);
    or_relaxed(&thread->record->flags, CPROF_THREAD_FINISHED);
    thread->next_finished = registry.finished;
    registry.finished = thread;
    registry.finished_count++;
}

/* Hooks may still run after this, in other destructors, so the state stays the thread's own until
 * the kernel says that it is gone. */
static void thread_exiting(void *round)
{
    /* Our key came first. Asking for another round lets the program's destructors be sampled. */
    if (round == &exit_key && pthread_setspecific(exit_key, &has_exit_key) == 0)
        return;
    struct thread *thread = thread_if_started();
    if (!thread)
        return;
    thread_update_record(thread, 0);
    lock_acquire(&registry.lock);
    mark_finished(thread);
    registry.finished_bytes += store_thread_bytes;
    lanes_finish(thread->lanes, true);
    lock_release(&registry.lock);
}

static bool is_gone(const struct thread *thread)
{
    return sys(SYS_tgkill, process_id, thread->tid, 0) == -ESRCH;
}

/* Holds the lock. */
static struct thread *take_finished(void)
{
    /* A thread whose first hook came after its destructors never says that it is leaving. */
    registry.swept = registry.swept && registry.swept->next ? registry.swept->next : registry.all;
    if (!registry.finished && registry.swept && is_gone(registry.swept))
        mark_finished(registry.swept);
    for (struct thread **link = &registry.finished; *link; link = &(*link)->next_finished) {
        struct thread *thread = *link;
        if (is_gone(thread)) {
            *link = thread->next_finished;
            lanes_finish(thread->lanes, false);
            return thread;
        }
    }
    return NULL;
}

/* Holds the lock. */
static enum detail detail_for(const struct thread *thread)
{
    if (!thread->record || !thread->ref)
        return OWN_TABLES;
    if (registry.finished_count > THREADS_WITH_RECORDS ||
        registry.finished_bytes > BYTES_FOR_RECORDS)
        return SHARED_RECORD;
    return registry.finished_bytes > BYTES_FOR_TABLES ? OWN_RECORD : OWN_TABLES;
}

/* Holds the lock. */
static bool join_pool(const struct thread *thread)
{
    struct cprof_pooled_thread *pooled = list_reserve(&registry.pooled, NULL);
    if (!pooled)
        return false;
    *pooled = (struct cprof_pooled_thread){thread->ref, thread->lanes->thread,
                                           thread->lanes->seq_base + lanes_call_seq(thread->lanes)};
    list_commit(&registry.pooled);
    return true;
}

/* Holds the lock. */
static bool start_record(struct thread *thread, enum detail detail)
{
    static struct cprof_thread unrecorded;
    const bool shared = detail == SHARED_RECORD;
    if (detail != OWN_RECORD)
        lanes_close(thread->lanes);
    thread->ref = 0;
    thread->record = list_reserve(&registry.records, &thread->ref);
    if (thread->record) {
        *thread->record = (struct cprof_thread){.tid = (uint32_t)thread->tid,
                                                .flags = shared ? CPROF_THREAD_SHARED : 0};
        list_commit(&registry.records);
    } else {
        thread->record = &unrecorded;
    }
    for (size_t i = 0; i < SAMPLE_WRITERS; i++)
        samples_reset(&thread->samples[i], thread->ref);
    return thread->ref &&
           (detail == OWN_RECORD ? join_pool(thread)
                                 : lanes_open(thread->lanes, thread->ref, &thread->machine_stack));
}

/* Holds the lock. */
static struct thread *adopt(void)
{
    struct thread *thread = take_finished();
    if (!thread) {
        const uintptr_t memory =
            (uintptr_t)arena_take(&registry.arena, sizeof *thread + _Alignof(struct thread));
        thread = (struct thread *)round_up(memory, _Alignof(struct thread));
        if (!thread)
            return NULL;
        thread->finished = true;
        thread->next = registry.all;
        publish(&registry.all, thread);
    }
    thread->tid = (int32_t)sys(SYS_gettid);
    const enum detail detail = detail_for(thread);
    const bool continues = detail == SHARED_RECORD && thread->record->flags & CPROF_THREAD_SHARED;
    if (!continues && !start_record(thread, detail))
        return NULL;
    store_relaxed(&thread->record->threads, thread->record->threads + 1);
    thread->cpu_base = thread->record->cpu_ns;
    thread->machine_stack = machine_stack_find();
    lanes_attach(thread->lanes);
    publish(&thread->finished, false);
    return thread;
}

static void ask_to_hear_of_exit(void)
{
    const int saved = errno;
    if (has_exit_key)
        pthread_setspecific(exit_key, &exit_key);
    errno = saved;
}

static void start_thread(void)
{
    if (!startup_wait())
        return;
    const signal_mask saved = signals_block();
    struct thread *thread = NULL;
    if (!this_thread && !store_is_full()) {
        lock_acquire(&registry.lock);
        thread = adopt();
        lock_release(&registry.lock);
    }
    if (thread) {
        this_thread = thread;
        if (!(thread->record->flags & CPROF_THREAD_SHARED))
            read_name(thread, thread->record->name);
        for (const struct thread_watcher *watcher = load_published(&watchers); watcher;
             watcher = watcher->next)
            if (watcher->started)
                watcher->started(thread);
    }
    signals_restore(saved);
    /* Last, since it may allocate, and the allocator may have hooks. */
    if (thread)
        ask_to_hear_of_exit();
}

void threads_set_own_stacks(struct address_range stacks)
{
    /* In this order, it never takes in another thread's stack. */
    publish(&own_stacks.end, 0);
    publish(&own_stacks.start, stacks.start ? stacks.start : UINTPTR_MAX);
    publish(&own_stacks.end, stacks.end);
}

static bool is_own_thread(void)
{
    return range_has(own_stacks, (uintptr_t)__builtin_frame_address(0));
}

struct thread *thread_current(void)
{
    if (!thread_if_started() && !store_is_full() && !is_own_thread())
        arch_call_saving_vectors(start_thread);
    return this_thread;
}

struct thread *thread_begin_unrecorded(void)
{
    struct thread *thread = this_thread;
    if (thread)
        thread->unrecorded++;
    return thread;
}

void thread_end_unrecorded(struct thread *thread)
{
    if (thread)
        thread->unrecorded--;
}

void thread_run_unrecorded(void (*work)(void))
{
    const signal_mask saved = signals_block(); /* A handler's calls are the program's. */
    struct thread *thread = thread_begin_unrecorded();
    work();
    thread_end_unrecorded(thread);
    signals_restore(saved);
}

struct lane *thread_acquire_lane(uintptr_t stack_pointer)
{
    struct thread *thread = thread_current();
    struct lane *lane = thread ? lane_acquire(thread->lanes, stack_pointer) : NULL;
    if (!lane && this_thread && thread != this_thread)
        lane = lane_acquire(this_thread->lanes, stack_pointer);
    if (!lane && !is_own_thread())
        store_loss(CPROF_LOSS_CALLS, 1);
    return lane;
}

void threads_refresh_tables(void)
{
    lanes_make_stale();
    for (struct thread *thread = threads_first(); thread; thread = thread->next)
        lanes_close_sites(thread->lanes);
}

struct thread *threads_begin(void)
{
    struct thread *parent = this_thread;
    this_thread = NULL;
    registry.records = ITEM_LIST(CPROF_TAG_THREAD, struct cprof_thread);
    registry.pooled = ITEM_LIST(CPROF_TAG_POOLED_THREAD, struct cprof_pooled_thread);
    if (!fork_depth)
        has_exit_key = pthread_key_create(&exit_key, thread_exiting) == 0;
    return parent;
}
