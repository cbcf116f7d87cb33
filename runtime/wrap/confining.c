/* confining.c: libc's ways to enter a sandbox or to lock memory. Each is no more than a system
 * call, so a static program can have these too. They are weak, since a program may define its own.
 */
#include <sched.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/next.h"
#include "base/seccomp.h"
#include "process/confinement.h"
#include "process/locked_memory.h"

enum { ARGUMENTS = 6, SECCOMP_NEW_LISTENER = 8 };

typedef long (*syscall_function)(long, ...);

static long with_errno(long result)
{
    if (result >= 0 || result < -4095)
        return result;
    errno = (int)-result;
    return -1;
}

/* Outside the runtime's section, so that the kernel's time is the program's and not overhead. */
__attribute__((noinline, section("cprof_libc"))) static long system_call_of_program(long number,
                                                                                    const long *a)
{
    return with_errno(arch_syscall(number, a[0], a[1], a[2], a[3], a[4], a[5]));
}

/* An allocator may call these while it starts, when dlsym must not call it back. */
static long pass_on(enum next_name name, long number, const long *a)
{
    const any_function next = next_function_if_found(name);
    if (!next)
        return system_call_of_program(number, a);
    if (name == NEXT_syscall)
        return ((syscall_function)next)(number, a[0], a[1], a[2], a[3], a[4], a[5]);
    return ((int (*)(long, ...))next)(a[0], a[1], a[2], a[3], a[4]);
}

static long intercept(enum next_name name, long number, const long *arguments)
{
    if (number == SYS_mlockall) {
        const int saved = errno;
        const long result = pass_on(name, number, arguments) == 0 ? 0 : -errno;
        errno = saved;
        return with_errno(locked_memory_settle((int)arguments[0], result));
    }
    if (number == SYS_prctl && (int)arguments[0] == PR_SET_TSC)
        store_relaxed(&vdso_is_unsafe, true);
    if (!call_may_confine(number, arguments))
        return pass_on(name, number, arguments);
    const struct confinement change = confinement_begin(number, arguments);
    const long result = pass_on(name, number, arguments);
    /* A positive result of seccomp is a descriptor, or else a thread that could not be bound. */
    const bool gave_listener = number == SYS_seccomp && arguments[1] & SECCOMP_NEW_LISTENER;
    confinement_end(change, result == 0 || (result > 0 && gave_listener));
    return result;
}

WRAPPER __attribute__((weak)) long syscall(long number, ...)
{
    va_list list;
    va_start(list, number);
    long arguments[ARGUMENTS];
    for (int i = 0; i < ARGUMENTS; i++)
        arguments[i] = va_arg(list, long);
    va_end(list);
    return intercept(NEXT_syscall, number, arguments);
}

WRAPPER __attribute__((weak)) int prctl(int option, ...)
{
    va_list list;
    va_start(list, option);
    long arguments[ARGUMENTS] = {option};
    for (int i = 1; i < ARGUMENTS - 1; i++)
        arguments[i] = va_arg(list, long);
    va_end(list);
    return (int)intercept(NEXT_prctl, SYS_prctl, arguments);
}

#define PLAIN_WRAPPER(name, parameters, ...)                                                       \
    WRAPPER __attribute__((weak)) int name parameters;                                             \
    int name parameters                                                                            \
    {                                                                                              \
        return (int)intercept(NEXT_##name, SYS_##name, (const long[ARGUMENTS]){__VA_ARGS__});      \
    }

PLAIN_WRAPPER(chroot, (const char *path), (long)path)
PLAIN_WRAPPER(pivot_root, (const char *path, const char *old), (long)path, (long)old)
PLAIN_WRAPPER(unshare, (int flags), flags)
PLAIN_WRAPPER(setns, (int file, int type), file, type)
PLAIN_WRAPPER(capset, (void *header, const void *sets), (long)header, (long)sets)
PLAIN_WRAPPER(setfsuid, (uid_t user), user)
PLAIN_WRAPPER(mlockall, (int flags), flags)
