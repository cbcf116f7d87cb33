/* cprof.h: controls the profiler from inside a program. See cprof(3).
 * Compiled with -DCPROF_DISABLE, these do nothing and need no library. */
#ifndef CPROF_H
#define CPROF_H

#include <stdint.h>

#ifndef CPROF_DISABLE

#ifdef __cplusplus
extern "C" {
#endif

/* Turn recording off and on, for the whole process. Callers are right after a pause at any depth.
 */
void cprof_pause(void);
void cprof_resume(void);

/* This thread's latest call-sequence number: how many of its calls have been counted. */
uint64_t cprof_call_seq(void);

/* Writes the profile so far to `path`. Returns 0, or -1 and sets errno. */
int cprof_snapshot(const char *path);

/* Calls body(argument) with recording on and a sample every `interval_us` microseconds of CPU time
 * (0 keeps the interval), then restores both. Returns 0, or -1 and sets errno if `body` is null. */
int cprof_with_sampling(unsigned interval_us, void (*body)(void *), void *argument);

#ifdef __cplusplus
}
#endif

#else

#define CPROF_NOTHING static __inline__ __attribute__((unused, no_instrument_function))

CPROF_NOTHING void cprof_pause(void)
{
}

CPROF_NOTHING void cprof_resume(void)
{
}

CPROF_NOTHING uint64_t cprof_call_seq(void)
{
    return 0;
}

CPROF_NOTHING int cprof_snapshot(const char *path)
{
    (void)path;
    return 0;
}

CPROF_NOTHING int cprof_with_sampling(unsigned interval_us, void (*body)(void *), void *argument)
{
    (void)interval_us;
    body(argument);
    return 0;
}

#undef CPROF_NOTHING

#endif
#endif
