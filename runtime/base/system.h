/* system.h: the kernel, without libc in between.
 *
 * libc's wrappers set errno, are cancellation points, and may be intercepted by a sanitizer or by
 * the program. These are none of that, and are safe in a signal handler. */
#pragma once
#include <sys/stat.h>
#include <time.h>

#include "base/sys.h"

#define COUNT_OF(table) (sizeof(table) / sizeof *(table))
#define NS_PER_SECOND UINT64_C(1000000000)

static inline uint64_t round_up(uint64_t value, uint64_t unit)
{
    return (value + unit - 1) / unit * unit;
}

/* The kernel's form of a signal set. */
typedef uint64_t signal_mask;

static inline signal_mask signal_bit(int number)
{
    return UINT64_C(1) << (number - 1);
}

/* No real mask has this signal. */
#define SIGNALS_UNCHANGED signal_bit(SIGKILL)

/* Returns the mask as it was, or SIGNALS_UNCHANGED if a sandbox forbids the change. */
signal_mask signals_change(int how, signal_mask mask);
/* Blocks all but the signals of faults, which would kill the program if blocked. Until they are
 * restored, no other thread's sandbox begins. */
signal_mask signals_block(void);
void signals_restore(signal_mask mask);
/* For a handler whose mask has every signal: meanwhile those two make no system call. */
void signals_assume_blocked(bool blocked);

/* Zero is unlocked. The holder has signals blocked, so no handler can wait for its own thread. */
struct lock {
    uintptr_t word; /* The holder's thread pointer. */
    unsigned reentries;
    signal_mask saved;
};

void lock_acquire(struct lock *lock);
void lock_release(struct lock *lock);
/* Where a sandbox forbids blocking signals, a handler can interrupt the holder. It is then let in,
 * which is better than a hang; code that handlers often reach asks this first, and gives up. */
bool lock_is_mine(const struct lock *lock);

/* As pthread_getcpuclockid. */
static inline clockid_t thread_cpu_clock(int32_t tid)
{
    return (clockid_t)(~(uint32_t)tid << 3 | 6);
}

/* 0 if the clock is gone, or a sandbox forbids reading it. */
uint64_t clock_ns(clockid_t clock);
uint64_t timespec_ns(struct timespec time);
struct timespec ns_timespec(uint64_t ns);
uint64_t random_u64(void);

/* Zeroed private memory, or NULL. base/pages.h has more. */
void *pages_map(size_t size);
void pages_unmap(void *pages, size_t size);
/* False also if a sandbox leaves no way to tell. */
bool address_readable(uintptr_t address);

int file_status(const char *path, struct stat *status, int flags);
bool same_file(const struct stat *a, const struct stat *b);
/* Returns 0 or -errno. Unlike write, it raises no SIGXFSZ. */
int file_write_at(int file, const void *bytes, size_t size, uint64_t offset);
int file_write_zeros(int file, uint64_t offset, uint64_t end);
bool file_size_allowed(uint64_t size);
