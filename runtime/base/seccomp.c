#include "base/seccomp.h"

#include <time.h>

static struct filter *filters;
/* System calls and delays that a new filter waits for; and how many of the delays are this
 * thread's.
 */
static int under_way;
static _Thread_local int own_delays __attribute__((tls_model("initial-exec")));
static long known_pid;
static void (*refusal_listener)(long number);

bool vdso_is_unsafe;

static bool is_allowed(const struct system_request *request, bool is_finishing)
{
    for (const struct filter *filter = load_published(&filters); filter; filter = filter->next) {
        const unsigned state = load_relaxed(&filter->state);
        const bool binds = state == FILTER_IN_FORCE || (state == FILTER_COMING && !is_finishing);
        if (binds && !bpf_allows(&filter->program, request))
            return false;
    }
    return true;
}

/* A wait with a time limit, which the kernel resumes by restart_syscall after the process has been
 * stopped and continued. A filter judges that call like any other. */
static bool may_be_resumed(const struct system_request *request)
{
    enum { FUTEX_COMMAND = 127, FUTEX_WAIT = 0 };
    const uint64_t *arguments = request->arguments;
    return request->number == SYS_nanosleep ||
           (request->number == SYS_clock_nanosleep && !(arguments[1] & TIMER_ABSTIME)) ||
           (request->number == SYS_futex && (arguments[1] & FUTEX_COMMAND) == FUTEX_WAIT &&
            arguments[3]);
}

bool sys_is_allowed(long number, long first_argument)
{
    return is_allowed(SYSTEM_REQUEST((int32_t)number, (uint64_t)first_argument), false);
}

void on_filtered_call(void (*listener)(long number))
{
    store_relaxed(&refusal_listener, listener);
}

static long refuse(long number)
{
    /* Any other answer would look like a fork. */
    if (number == SYS_getpid)
        return known_pid;
    if (refusal_listener)
        refusal_listener(number);
    return -EFILTERED;
}

long system_call(long number, long a, long b, long c, long d, long e, long f)
{
    const struct system_request request = {.number = (int32_t)number,
                                           .arguments = {(uint64_t)a, (uint64_t)b, (uint64_t)c,
                                                         (uint64_t)d, (uint64_t)e, (uint64_t)f}};
    /* Calls that sleep are not counted, or filter_obey would wait for them. */
    const int counted = number != SYS_futex && number != SYS_clock_nanosleep;
    __atomic_fetch_add(&under_way, counted, __ATOMIC_SEQ_CST);
    const bool allowed = is_allowed(&request, false) &&
                         (!may_be_resumed(&request) || sys_is_allowed(SYS_restart_syscall, 0));
    const long result = allowed ? arch_syscall(number, a, b, c, d, e, f) : refuse(number);
    __atomic_fetch_sub(&under_way, counted, __ATOMIC_RELEASE);
    return result;
}

long sys_to_finish(long number, long a, long b, long c, long d)
{
    const struct system_request *request =
        SYSTEM_REQUEST((int32_t)number, (uint64_t)a, (uint64_t)b, (uint64_t)c, (uint64_t)d);
    return is_allowed(request, true) ? arch_syscall(number, a, b, c, d, 0, 0) : refuse(number);
}

void filters_delay(void)
{
    own_delays++;
    __atomic_fetch_add(&under_way, 1, __ATOMIC_SEQ_CST);
}

void filters_resume(void)
{
    __atomic_fetch_sub(&under_way, 1, __ATOMIC_RELEASE);
    own_delays--;
}

void filters_after_fork(void)
{
    under_way = own_delays;
}

/* Another thread may have passed the check, and not yet have entered the kernel. The wait ends
 * after some seconds, since a handler that jumps out of sys() leaves the count too high. */
static void wait_for_other_threads(struct timespec due)
{
    enum { MOMENT_NS = 500000, SECOND_NS = 1000000000 };
    for (int i = 0; i < 10000 && __atomic_load_n(&under_way, __ATOMIC_SEQ_CST) > own_delays; i++) {
        due.tv_sec += (due.tv_nsec + MOMENT_NS) / SECOND_NS;
        due.tv_nsec = (due.tv_nsec + MOMENT_NS) % SECOND_NS;
        arch_syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, TIMER_ABSTIME, (long)&due, 0, 0, 0);
    }
}

void filter_obey(struct filter *filter, bool is_in_force)
{
    if (!bpf_spares(&filter->program, SYSTEM_REQUEST(SYS_clock_gettime, CLOCK_MONOTONIC)))
        store_relaxed(&vdso_is_unsafe, true);
    if (!is_in_force)
        known_pid = sys(SYS_getpid);
    struct timespec now = {0};
    const bool may_sleep = !is_in_force && sys_is_allowed(SYS_clock_nanosleep, CLOCK_MONOTONIC) &&
                           sys(SYS_clock_gettime, CLOCK_MONOTONIC, &now) == 0;
    while (!__atomic_compare_exchange_n(&filters, &filter->next, filter, true, __ATOMIC_SEQ_CST,
                                        __ATOMIC_RELAXED)) {
    }
    if (may_sleep)
        wait_for_other_threads(now);
    store_relaxed(&filter->state, FILTER_IN_FORCE);
}

void filter_withdraw(struct filter *filter)
{
    store_relaxed(&filter->state, FILTER_WITHDRAWN);
}
