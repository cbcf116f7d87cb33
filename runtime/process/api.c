/* api.c: <cprof.h>. Each function goes to the copy of the runtime that the process uses. */
#include "process/core.h"

#pragma GCC visibility push(default)
#include "cprof.h"
#pragma GCC visibility pop

void cprof_pause(void)
{
    core_in_use()->set_paused(true);
}

void cprof_resume(void)
{
    core_in_use()->set_paused(false);
}

uint64_t cprof_call_seq(void)
{
    return core_in_use()->call_seq();
}

int cprof_snapshot(const char *path)
{
    return core_in_use()->snapshot(path);
}

int cprof_with_sampling(unsigned interval_us, void (*body)(void *), void *argument)
{
    return core_in_use()->with_sampling(interval_us, body, argument);
}
