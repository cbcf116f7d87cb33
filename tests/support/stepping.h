/* stepping.h: delivers SIGUSR1 a chosen number of instructions after START_STEPPING, on x86-64. */
#pragma once
#include "program.h"

#include <signal.h>
#include <ucontext.h>

static volatile long steps_left;

#ifdef __x86_64__
enum { TRAP_FLAG = 0x100 };

#define CHANGE_FLAGS(instruction, bits)                                                            \
    __asm__ volatile("lea -128(%%rsp), %%rsp; pushf;" instruction                                  \
                     " %0, (%%rsp); popf; lea 128(%%rsp), %%rsp"                                   \
                     :                                                                             \
                     : "i"(bits)                                                                   \
                     : "cc", "memory")
#define START_STEPPING() CHANGE_FLAGS("orq", TRAP_FLAG)
#define STOP_STEPPING() CHANGE_FLAGS("andq", ~TRAP_FLAG)

/* The signal comes as this returns, at the very instruction that was stepped to. */
UNCOUNTED static void on_step(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    if (steps_left-- > 0)
        return;
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
    raise(SIGUSR1);
}

HELPER void prepare_stepping(void)
{
    struct sigaction handling = {.sa_sigaction = on_step, .sa_flags = SA_SIGINFO};
    sigfillset(&handling.sa_mask);
    EXPECT(sigaction(SIGTRAP, &handling, NULL) == 0);
}
#else
#define START_STEPPING() KEEP()
#define STOP_STEPPING() KEEP()
#define prepare_stepping() exit(CANNOT_RUN_HERE)
#endif
