/* Gives sys() filters that the kernel never sees, and checks which calls it then keeps back. */
#include "support/unit.h"

#include <time.h>

#include "base/seccomp.h"

enum { LOAD_WORD = 0x20, JUMP_IF_EQUAL = 0x15, RETURN = 0x06 };
enum { KILL = 0, FAIL_WITH = 0x50000, ALLOW = 0x7fff0000 };
enum { FUTEX_WAIT_PRIVATE = 128, FUTEX_WAKE_PRIVATE = 129 };

static const struct timespec moment = {.tv_nsec = 1000};

static void check_timed_waits(bool are_made)
{
    uint32_t word = 0;
    CHECK(sys(SYS_nanosleep, &moment) == (are_made ? 0 : -EFILTERED));
    CHECK(sys(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &moment) == (are_made ? 0 : -EFILTERED));
    CHECK(sys(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, &moment) ==
          (are_made ? -ETIMEDOUT : -EFILTERED));
}

/* After a stop, the kernel repeats these as they were. */
static void check_other_waits(void)
{
    uint32_t word = 0;
    CHECK(sys(SYS_clock_nanosleep, CLOCK_MONOTONIC, TIMER_ABSTIME, &moment) == 0);
    CHECK(sys(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 1) == -EAGAIN);
    CHECK(sys(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1) == 0);
}

static bool vdso_is_unsafe_after(uint32_t answer_to_all)
{
    static struct bpf_instruction instructions[2];
    static struct filter filters[2];
    static size_t used;
    instructions[used] = (struct bpf_instruction){RETURN, 0, 0, answer_to_all};
    filters[used].program = (struct bpf_program){1, &instructions[used]};
    filter_obey(&filters[used++], true);
    return vdso_is_unsafe;
}

int main(void)
{
    static const struct bpf_instruction no_restart[] = {{LOAD_WORD, 0, 0, 0},
                                                        {JUMP_IF_EQUAL, 0, 1, SYS_restart_syscall},
                                                        {RETURN, 0, 0, KILL},
                                                        {RETURN, 0, 0, ALLOW}};
    static struct filter filter = {.program = {4, no_restart}};
    check_timed_waits(true);
    filter_obey(&filter, true);
    check_timed_waits(false);
    check_other_waits();
    filter_withdraw(&filter);
    check_timed_waits(true);
    CHECK(!vdso_is_unsafe_after(FAIL_WITH | EPERM));
    CHECK(vdso_is_unsafe_after(KILL));
    return unit_finish();
}
