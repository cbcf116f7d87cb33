#include "base/fork.h"

#include <string.h>
#include <sys/auxv.h>

#include "base/seccomp.h"
#include "base/startup.h"

/* The linker marks the ends of these sections. */
#pragma GCC visibility push(hidden)
extern uint8_t __start_cprof_reset[], __stop_cprof_reset[];
extern void (*const __start_cprof_after_fork[])(void), (*const __stop_cprof_after_fork[])(void);
#pragma GCC visibility pop

uint32_t process_id, fork_depth;
_Alignas(WHOLE_PAGE) union fork_witness fork_witness;

static void (*restart_child)(void);

void wipe_range_on_fork(void *pages, size_t size)
{
    enum { WIPE_ON_FORK = 18 };
    sys(SYS_madvise, pages, size, WIPE_ON_FORK);
}

void wipe_on_fork(void *page, size_t size)
{
    if (getauxval(AT_PAGESZ) <= size)
        wipe_range_on_fork(page, getauxval(AT_PAGESZ));
}

static void own_this_process(void)
{
    process_id = (uint32_t)sys(SYS_getpid);
    store_relaxed(&fork_witness.in_same_process, true);
}

void fork_watch(void (*restart)(void))
{
    restart_child = restart;
    wipe_on_fork(&fork_witness, sizeof fork_witness);
    own_this_process();
}

void fork_check(void)
{
    if (!startup_is_done())
        return;
    const signal_mask saved = signals_block();
    if (process_id != (uint32_t)sys(SYS_getpid) || !load_relaxed(&fork_witness.in_same_process)) {
        own_this_process();
        fork_depth++;
        filters_after_fork();
        memset(__start_cprof_reset, 0, (size_t)(__stop_cprof_reset - __start_cprof_reset));
        for (void (*const *each)(void) = __start_cprof_after_fork; each < __stop_cprof_after_fork;
             each++)
            (*each)();
        restart_child();
    }
    signals_restore(saved);
}
