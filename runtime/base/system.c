#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>

#include "base/seccomp.h"

/* Spares nested calls of signals_block their system calls. They return a mask that no thread has.
 */
static _Thread_local bool are_blocked __attribute__((tls_model("initial-exec")));
#define SIGNALS_WERE_BLOCKED signal_bit(SIGSTOP)

signal_mask signals_change(int how, signal_mask mask)
{
    if (how != SIG_BLOCK)
        are_blocked = false;
    signal_mask before = SIGNALS_UNCHANGED;
    sys(SYS_rt_sigprocmask, how, &mask, &before, sizeof mask);
    return before;
}

signal_mask signals_block(void)
{
    const signal_mask faults = signal_bit(SIGSEGV) | signal_bit(SIGBUS) | signal_bit(SIGILL) |
                               signal_bit(SIGTRAP) | signal_bit(SIGSYS);
    if (are_blocked)
        return SIGNALS_WERE_BLOCKED;
    filters_delay();
    const signal_mask before = signals_change(SIG_BLOCK, ~faults);
    are_blocked = before != SIGNALS_UNCHANGED;
    if (!are_blocked)
        filters_resume();
    return before;
}

void signals_restore(signal_mask mask)
{
    if (mask == SIGNALS_UNCHANGED || mask == SIGNALS_WERE_BLOCKED)
        return;
    are_blocked = false;
    sys_to_finish(SYS_rt_sigprocmask, SIG_SETMASK, (long)&mask, 0, sizeof mask);
    filters_resume();
}

void signals_assume_blocked(bool blocked)
{
    are_blocked = blocked;
    if (blocked)
        filters_delay();
    else
        filters_resume();
}

uint64_t timespec_ns(struct timespec time)
{
    return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

struct timespec ns_timespec(uint64_t ns)
{
    return (struct timespec){(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
}

uint64_t clock_ns(clockid_t clock)
{
    struct timespec now = {0};
    sys(SYS_clock_gettime, clock, &now);
    return timespec_ns(now);
}

uint64_t random_u64(void)
{
    /* Unpredictability is not needed, and getrandom may block or be filtered. */
    uint64_t bits = clock_ns(CLOCK_REALTIME) ^ (uint64_t)sys(SYS_gettid) << 40 ^ (uintptr_t)&bits;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

bool address_readable(uintptr_t address)
{
    /* Asked to move no waiters, this only reads the word. */
    enum { FUTEX_CMP_REQUEUE_PRIVATE = 4 | 128 };
    address &= ~(uintptr_t)3;
    long result = sys(SYS_futex, address, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0, address, 0);
    /* This reads the set before it finds that there is no such operation. */
    if (result == -EFILTERED && address >= sizeof(signal_mask))
        result = sys(SYS_rt_sigprocmask, -1, address & ~(uintptr_t)7, NULL, sizeof(signal_mask));
    return result != -EFAULT && result != -EFILTERED;
}

int file_status(const char *path, struct stat *status, int flags)
{
    *status = (struct stat){0};
    return (int)sys(SYS_newfstatat, AT_FDCWD, path, status, flags);
}

bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool file_size_allowed(uint64_t size)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    sys(SYS_prlimit64, 0, RLIMIT_FSIZE, NULL, &limit);
    return size <= limit.rlim_cur;
}

int file_write_at(int file, const void *bytes, size_t size, uint64_t offset)
{
    if (!file_size_allowed(offset + size))
        return -EFBIG;
    for (size_t done = 0; done < size;) {
        const long wrote =
            sys(SYS_pwrite64, file, (const uint8_t *)bytes + done, size - done, offset + done);
        if (wrote > 0)
            done += (size_t)wrote;
        else if (wrote != -EINTR)
            return wrote ? (int)wrote : -EIO;
    }
    return 0;
}

int file_write_zeros(int file, uint64_t offset, uint64_t end)
{
    /* Large writes get large pages of the cache, which halves the cost of touching them. */
    static uint8_t zeros[256 << 10];
    int result = file_size_allowed(end) ? 0 : -EFBIG;
    for (; result == 0 && offset < end; offset += sizeof zeros)
        result = file_write_at(file, zeros,
                               end - offset < sizeof zeros ? end - offset : sizeof zeros, offset);
    return result;
}
