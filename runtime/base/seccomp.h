/* seccomp.h: keeps the runtime's system calls within the program's sandbox.
 *
 * A filter may kill the process for a call that it does not allow. So sys() runs a copy of each
 * filter first, and returns -EFILTERED instead of making such a call. A filter may bind only some
 * threads; it is taken to bind all. */
#pragma once
#include "base/bpf.h"
#include "base/sys.h"

/* Never freed. A forked child is bound by it too. */
struct filter {
    struct filter *next;
    enum { FILTER_COMING, FILTER_IN_FORCE, FILTER_WITHDRAWN } state;
    struct bpf_program program;
};

/* Call the first before the kernel gets the program, unless that was before an exec; and the second
 * if the kernel refuses it. */
void filter_obey(struct filter *filter, bool is_in_force);
void filter_withdraw(struct filter *filter);

/* Some calls must be followed by others: signals that were blocked are unblocked, and a thread that
 * was started exits. Between these two, a filter that another thread installs is kept waiting. */
void filters_delay(void);
void filters_resume(void);

/* As sys(), for the call that must follow. It need not obey a filter that is still waiting. */
long sys_to_finish(long number, long a, long b, long c, long d);

/* For a forked child, which has none of the threads that kept filters waiting. */
void filters_after_fork(void);

/* For a call that cannot go through sys(). */
bool sys_is_allowed(long number, long first_argument);

/* Once set, the clock may be read only through sys(). The vDSO makes that system call itself on
 * some machines, and its instruction faults in strict mode and after PR_SET_TSC. */
extern bool vdso_is_unsafe;

/* Sets the function that hears of each call that is not made. */
void on_filtered_call(void (*listener)(long number));
