/* exits.c: _exit and exec, which end a profile without running its destructor. */
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/next.h"
#include "process/ending.h"
#include "process/inherited_filters.h"
#include "sources/timers/signals.h"

#define WEAK_WRAPPER WRAPPER __attribute__((weak))

/* On the caller's stack, since it may be a vfork child. */
#define WITH_FILTERS(environment)                                                                  \
    (filters_room(environment)                                                                     \
         ? filters_pass_on(environment,                                                            \
                           __builtin_alloca(filters_room(environment) * sizeof(char *)))           \
         : (environment))

WEAK_WRAPPER void _exit(int status)
{
    process_may_end();
    if (NEXT(_exit))
        NEXT(_exit)(status);
    for (;;) {
        sys_for_program(SYS_exit_group, status);
        sys_for_program(SYS_exit, status);
    }
}

WEAK_WRAPPER void _Exit(int status)
{
    _exit(status);
}

WEAK_WRAPPER int execve(const char *path, char *const arguments[], char *const environment[])
{
    environment = WITH_FILTERS(environment);
    const struct before_exec before = process_begin_exec();
    if (NEXT(execve))
        NEXT(execve)(path, arguments, environment);
    else
        errno = (int)-sys_for_program(SYS_execve, path, arguments, environment);
    return process_exec_failed(before);
}

WEAK_WRAPPER int execv(const char *path, char *const arguments[])
{
    return execve(path, arguments, environ);
}

WEAK_WRAPPER int execvp(const char *name, char *const arguments[])
{
    const struct before_exec before = process_begin_exec();
    (NEXT(execvpe) ? NEXT(execvpe) : execvpe)(name, arguments, environ);
    return process_exec_failed(before);
}

enum list_form { PLAIN, WITH_ENVIRONMENT, ON_PATH };

static int exec_list(enum list_form form, const char *path, const char *first, va_list rest)
{
    size_t count = 0;
    va_list counted;
    va_copy(counted, rest);
    for (const char *next = first; next; next = va_arg(counted, const char *))
        count++;
    va_end(counted);
    char **arguments = __builtin_alloca((count + 1) * sizeof *arguments);
    arguments[0] = (char *)(uintptr_t)first;
    for (size_t i = 1; i <= count; i++)
        arguments[i] = va_arg(rest, char *);
    if (form == ON_PATH)
        return execvp(path, arguments);
    return execve(path, arguments, form == PLAIN ? environ : va_arg(rest, char *const *));
}

#define LIST_WRAPPER(name, form)                                                                   \
    WEAK_WRAPPER int name(const char *path, const char *first, ...)                                \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        const int result = exec_list(form, path, first, rest);                                     \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

LIST_WRAPPER(execl, PLAIN)
LIST_WRAPPER(execle, WITH_ENVIRONMENT)
LIST_WRAPPER(execlp, ON_PATH)

#if RUNTIME_IS_SHARED
WRAPPER int execvpe(const char *name, char *const arguments[], char *const environment[])
{
    environment = WITH_FILTERS(environment);
    const struct before_exec before = process_begin_exec();
    NEXT(execvpe)(name, arguments, environment);
    return process_exec_failed(before);
}

WRAPPER int fexecve(int file, char *const arguments[], char *const environment[])
{
    environment = WITH_FILTERS(environment);
    const struct before_exec before = process_begin_exec();
    NEXT(fexecve)(file, arguments, environment);
    return process_exec_failed(before);
}
#endif

#ifdef __GLIBC__
WEAK_WRAPPER int execveat(int folder, const char *path, char *const arguments[],
                          char *const environment[], int flags)
{
    environment = WITH_FILTERS(environment);
    const struct before_exec before = process_begin_exec();
    errno = (int)-sys_for_program(SYS_execveat, folder, path, arguments, environment, flags);
    return process_exec_failed(before);
}
#endif
