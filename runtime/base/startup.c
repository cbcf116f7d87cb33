#include "base/startup.h"

#include "base/system.h"

enum { NOT_BEGUN = 0, DONE = -1 };

bool runtime_started;
static int32_t starter; /* One of those, or the id of the thread that is at it. */

bool startup_is_done(void)
{
    return load_published(&starter) == DONE;
}

bool startup_wait(void)
{
    for (;;) {
        const int32_t thread = load_published(&starter);
        if (thread == DONE || thread == NOT_BEGUN || thread == sys(SYS_gettid))
            return thread == DONE;
        sys(SYS_sched_yield);
    }
}

bool startup_begin(void)
{
    int32_t nobody = NOT_BEGUN;
    if (load_published(&starter) != NOT_BEGUN ||
        !__atomic_compare_exchange_n(&starter, &nobody, (int32_t)sys(SYS_gettid), false,
                                     __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
        startup_wait();
        return false;
    }
    runtime_started = true;
    return true;
}

void startup_end(void)
{
    publish(&starter, DONE);
}
