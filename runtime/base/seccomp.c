#include "base/seccomp.h"

#include <time.h>

static struct filter *filters;
static unsigned calls_under_way;
static long known_pid;
static void (*refusal_listener)(long number);

static bool is_allowed(const struct system_request *request)
{
    for (const struct filter *filter = load_published(&filters); filter; filter = filter->next)
        if (!load_relaxed(&filter->withdrawn) && !bpf_allows(&filter->program, request))
            return false;
    return true;
}

bool sys_is_allowed(long number, long first_argument)
{
    return is_allowed(SYSTEM_REQUEST((int32_t)number, (uint64_t)first_argument));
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
    const unsigned counted = number != SYS_futex && number != SYS_clock_nanosleep;
    __atomic_fetch_add(&calls_under_way, counted, __ATOMIC_SEQ_CST);
    const long result =
        is_allowed(&request) ? arch_syscall(number, a, b, c, d, e, f) : refuse(number);
    __atomic_fetch_sub(&calls_under_way, counted, __ATOMIC_RELEASE);
    return result;
}

/* Another thread may have passed the check, and not yet have entered the kernel. The wait has an
 * end, since a fork or a longjmp can leave the count too high. */
static void wait_for_calls_under_way(void)
{
    const struct timespec moment = {.tv_nsec = 100000};
    for (int i = 0; i < 1000 && __atomic_load_n(&calls_under_way, __ATOMIC_SEQ_CST); i++)
        arch_syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, (long)&moment, 0, 0, 0);
}

void filter_obey(struct filter *filter, bool is_in_force)
{
    if (!is_in_force)
        known_pid = sys(SYS_getpid);
    const bool may_sleep = !is_in_force && sys_is_allowed(SYS_clock_nanosleep, CLOCK_MONOTONIC);
    while (!__atomic_compare_exchange_n(&filters, &filter->next, filter, true, __ATOMIC_SEQ_CST,
                                        __ATOMIC_RELAXED)) {
    }
    if (may_sleep)
        wait_for_calls_under_way();
}

void filter_withdraw(struct filter *filter)
{
    store_relaxed(&filter->withdrawn, true);
}
