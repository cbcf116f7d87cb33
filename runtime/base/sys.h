/* sys.h: the two things that everything else is built on: system calls and atomic accesses. */
#pragma once
#include <errno.h>

#include "arch/arch.h"

/* sys(SYS_name, up to six arguments) returns the result, or -errno. It is the one way into the
 * kernel: any call may fail with -EFILTERED, if the program's sandbox forbids it (base/seccomp.h).
 */
#define sys(...) SYS_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define SYS_PADDED(number, a, b, c, d, e, f, ...)                                                  \
    system_call(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
long system_call(long number, long a, long b, long c, long d, long e, long f);

enum { EFILTERED = ECANCELED };

/* For words that another thread, a handler or a live reader may see at any moment. */
#define load_relaxed(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define store_relaxed(place, value) __atomic_store_n(place, value, __ATOMIC_RELAXED)
#define add_relaxed(place, value) ((void)__atomic_fetch_add(place, value, __ATOMIC_RELAXED))
#define or_relaxed(place, value) ((void)__atomic_fetch_or(place, value, __ATOMIC_RELAXED))
/* For a pointer or count that makes what was written before it visible. */
#define publish(place, value) __atomic_store_n(place, value, __ATOMIC_RELEASE)
#define load_published(place) __atomic_load_n(place, __ATOMIC_ACQUIRE)
/* Keeps the compiler from moving accesses across a point where a handler may look. */
#define signal_fence() __atomic_signal_fence(__ATOMIC_SEQ_CST)
