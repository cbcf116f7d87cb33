#include "profile/system_calls.h"

#include "base/memory.h"

#include <elf.h>

/* A profile may come from the other machine, so this one's <sys/syscall.h> will not do. */
static const struct {
    const char *name;
    int16_t x86_64, aarch64; /* -1 if it has no such call. */
} calls[] = {
    {"accept", 43, 202},
    {"accept4", 288, 242},
    {"brk", 12, 214},
    {"clock_nanosleep", 230, 115},
    {"clone", 56, 220},
    {"clone3", 435, 435},
    {"close", 3, 57},
    {"connect", 42, 203},
    {"copy_file_range", 326, 285},
    {"epoll_pwait", 281, 22},
    {"epoll_pwait2", 441, 441},
    {"epoll_wait", 232, -1},
    {"execve", 59, 221},
    {"fallocate", 285, 47},
    {"fcntl", 72, 25},
    {"fdatasync", 75, 83},
    {"flock", 73, 32},
    {"fsync", 74, 82},
    {"ftruncate", 77, 46},
    {"futex", 202, 98},
    {"futex_waitv", 449, 449},
    {"getdents64", 217, 61},
    {"getrandom", 318, 278},
    {"io_getevents", 208, 4},
    {"io_uring_enter", 426, 426},
    {"ioctl", 16, 29},
    {"madvise", 28, 233},
    {"mmap", 9, 222},
    {"mprotect", 10, 226},
    {"mq_timedreceive", 243, 183},
    {"mq_timedsend", 242, 182},
    {"mremap", 25, 216},
    {"msgrcv", 70, 188},
    {"msgsnd", 69, 189},
    {"msync", 26, 227},
    {"munmap", 11, 215},
    {"nanosleep", 35, 101},
    {"newfstatat", 262, 79},
    {"open", 2, -1},
    {"openat", 257, 56},
    {"pause", 34, -1},
    {"poll", 7, -1},
    {"ppoll", 271, 73},
    {"pread64", 17, 67},
    {"preadv", 295, 69},
    {"pselect6", 270, 72},
    {"pwrite64", 18, 68},
    {"pwritev", 296, 70},
    {"read", 0, 63},
    {"readv", 19, 65},
    {"recvfrom", 45, 207},
    {"recvmmsg", 299, 243},
    {"recvmsg", 47, 212},
    {"rename", 82, -1},
    {"renameat", 264, 38},
    {"rt_sigsuspend", 130, 133},
    {"rt_sigtimedwait", 128, 137},
    {"select", 23, -1},
    {"semop", 65, 193},
    {"semtimedop", 220, 192},
    {"sendfile", 40, 71},
    {"sendmsg", 46, 211},
    {"sendto", 44, 206},
    {"splice", 275, 76},
    {"statx", 332, 291},
    {"sync", 162, 81},
    {"syncfs", 306, 267},
    {"unlink", 87, -1},
    {"unlinkat", 263, 35},
    {"vfork", 58, -1},
    {"wait4", 61, 260},
    {"waitid", 247, 95},
    {"write", 1, 64},
    {"writev", 20, 66},
};

const char *system_call_name(uint32_t machine, uint64_t number)
{
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if ((machine == EM_AARCH64 ? calls[i].aarch64 : calls[i].x86_64) == (int64_t)number)
            return calls[i].name;
    return NULL;
}
