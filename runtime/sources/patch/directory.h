/* directory.h: how generated code and the probes' assembly find the running thread's counters.
 *
 * A directory is a cache. Any thread may zero any pointer in it, and the kernel zeroes all of it in
 * a forked child; a call that meets a zero is counted by probe_missed, which fills it again. */
#pragma once

#define DIRECTORY_SLOTS 0
#define DIRECTORY_MASK 8
#define DIRECTORY_COUNTERS 16

/* In struct cprof_call. */
#define CALL_SITE 0
#define CALL_CALLS 16
#define CALL_KEY 24

/* The first slot to try is site / 4, so that calls which are neighbours in the code are neighbours
 * in the table. Each further one is (key * KEY_FACTOR | 1) slots on. */
#define KEY_FACTOR 0x61c88647

/* Whenever a count's low bits are these zeros, probe_warmed is called. */
#define WARM_MASK 0xff

#ifndef __ASSEMBLER__
#include "arch/arch.h"
#include "cprof_format.h"

enum { HOT_SITES_MAX = (1 << 14) - 2 };

struct directory {
    struct cprof_call **slots; /* A hash table of the thread's items. */
    size_t mask;               /* Read first: a signal handler may make the table larger. */
    uint64_t *counters[HOT_SITES_MAX];
};

_Static_assert(offsetof(struct directory, mask) == DIRECTORY_MASK &&
                   offsetof(struct directory, counters) == DIRECTORY_COUNTERS &&
                   offsetof(struct cprof_call, calls) == CALL_CALLS &&
                   offsetof(struct cprof_call, runtime_key) == CALL_KEY,
               "offsets that assembly uses");

/* Never NULL: a thread starts with one that is always empty. */
extern _Thread_local struct directory *this_directory __attribute__((tls_model("initial-exec")));

static inline intptr_t directory_tls_offset(void)
{
    return (intptr_t)((uintptr_t)&this_directory - arch_thread_pointer());
}

/* A directory for a new thread, or NULL. */
struct directory *directory_new(void);
/* Makes the calling thread's directory the one that is always empty. Returns the one it had. */
struct directory *directory_leave(void);
/* Sends its thread's next calls to C. */
void directory_close(struct directory *directory);

/* A new index into every directory's counters; HOT_SITES_MAX if they have run out. */
uint32_t directory_number_site(void);
#endif
