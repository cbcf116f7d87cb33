/* next.h: finds the definition that one of our wrappers stands in front of. */
#pragma once
#include <stdbool.h>

/* clang-format off */
#define NEXT_NAMES(X) \
    X(sigaction) X(signal) X(bsd_signal) X(sysv_signal) X(__sysv_signal) X(ssignal) \
    X(pthread_sigmask) X(sigtimedwait) X(sigsuspend) \
    X(_Fork) X(_exit) X(execve) X(execvpe) X(fexecve) \
    X(ppoll) X(__ppoll_chk) X(pselect) X(epoll_pwait) X(epoll_pwait2) \
    X(setuid) X(seteuid) X(setreuid) X(setresuid) X(setfsuid) X(capset) X(chroot) X(pivot_root) \
    X(unshare) X(setns) X(prctl) X(syscall) X(mlockall) \
    X(_setjmp) X(longjmp) X(_longjmp) X(siglongjmp) X(__longjmp_chk) \
    X(pthread_create) X(thrd_create) X(dlopen) X(dlclose)
/* clang-format on */

#define NEXT_ENUMERATOR(name) NEXT_##name,
enum next_name { NEXT_NAMES(NEXT_ENUMERATOR) NEXT_COUNT };

typedef void (*any_function)(void);

bool is_dynamically_linked(void);

/* Looks them all up, before the program runs. Later, dlsym would wait for the loader's lock, clear
 * the program's dlerror, and be unsafe in a signal handler. */
void next_find_all(void);

/* NULL in a static program, or if libc has no such function. Keeps errno. */
any_function next_function(enum next_name name);
/* The same, but NULL also before the lookup. */
any_function next_function_if_found(enum next_name name);

#define WRAPPER __attribute__((visibility("default")))

/* The next definition of a function, with its type. */
#define NEXT(name) ((__typeof__(&(name)))next_function(NEXT_##name))
