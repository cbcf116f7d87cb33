#include "sources/heap/history.h"

#include <sys/auxv.h>

#include "base/settings.h"
#include "sources/heap/brief_lock.h"
#include "sources/heap/peak.h"

enum { FIRST_INTERVAL_NS = 4000000 };

/* Not libc's, which a program may have replaced with one that allocates. */
static int (*vdso_clock)(clockid_t, struct timespec *);

static struct history {
    uint64_t due_ns; /* When the interval ends. */
    uint64_t start_ns;
    struct cprof_heap *stored;
    struct brief_lock lock;
} history RESET_ON_FORK;

void history_find_clock(const struct linkage *module)
{
    if (!linkage_contains(module, getauxval(AT_SYSINFO_EHDR)))
        return;
    const Elf64_Sym *symbol = linkage_definition(module, "__vdso_clock_gettime");
    symbol = symbol ? symbol : linkage_definition(module, "__kernel_clock_gettime");
    if (symbol)
        vdso_clock =
            (int (*)(clockid_t, struct timespec *))(module->module->dlpi_addr + symbol->st_value);
}

/* It moves once a kernel tick, and costs a few loads. */
static uint64_t coarse_now(void)
{
    struct timespec now;
    return vdso_clock && vdso_clock(CLOCK_MONOTONIC_COARSE, &now) == 0
               ? timespec_ns(now)
               : clock_ns(CLOCK_MONOTONIC_COARSE);
}

void history_begin(struct cprof_heap *stored)
{
    if (!settings.timeline_bytes)
        return;
    stored->interval_ns = FIRST_INTERVAL_NS;
    history.stored = stored;
    history.start_ns = coarse_now();
    history.due_ns = history.start_ns + FIRST_INTERVAL_NS;
}

static void double_interval(struct cprof_heap *stored)
{
    for (size_t i = 0; i < CPROF_HEAP_LEVELS / 2; i++)
        stored->levels[i] = stored->levels[2 * i + 1];
    stored->level_count = CPROF_HEAP_LEVELS / 2;
    stored->interval_ns *= 2;
}

static __attribute__((noinline)) void close_intervals(uint64_t now)
{
    if (!brief_lock_try(&history.lock))
        return;
    struct cprof_heap *stored = history.stored;
    const uint64_t start = history.start_ns, held = peak_held_now();
    uint64_t due = history.due_ns;
    /* In a child that a handler has just forked, `stored` may have become zeros. */
    for (; stored && due <= now && load_relaxed(&stored->interval_ns);
         due = start + (stored->level_count + 1) * stored->interval_ns) {
        stored->levels[stored->level_count % CPROF_HEAP_LEVELS] = held;
        publish(&stored->level_count, stored->level_count + 1);
        if (stored->level_count == CPROF_HEAP_LEVELS)
            double_interval(stored);
    }
    if (stored == history.stored)
        store_relaxed(&history.due_ns, due);
    brief_lock_release(&history.lock);
}

void history_catch_up(void)
{
    if (!history.stored)
        return;
    const uint64_t now = coarse_now();
    if (now >= load_relaxed(&history.due_ns))
        close_intervals(now);
}
