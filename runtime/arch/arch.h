/* arch.h: the machine-dependent parts. Each machine.h defines:
 *
 *   arch_syscall          a system call that returns -errno and leaves errno alone
 *   arch_thread_pointer   the base of TLS; arch_has_tls says whether there is one yet
 *   arch_add_unsplit      an addition that a signal handler on this thread cannot interleave with
 *   ARCH_ADDS_TO_MEMORY   whether that is one ordinary instruction
 *   arch_plain_address    a return address without its authentication bits
 *   arch_registers        where a signal interrupted the thread
 *   arch_last_syscall     whether that was on the way out of a system call
 *   arch_interrupted_sp   if this return slot is a signal handler's, where the stack was; else 0
 *   arch_jump_word        the stack pointer in a jmp_buf, still XORed with libc's secret */
#pragma once
#include <elf.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <ucontext.h>

struct registers {
    uintptr_t pc, sp, fp;
    uintptr_t link; /* 0 where calls push their return address. */
};

enum last_syscall { SYSCALL_NONE, SYSCALL_SIGPROCMASK, SYSCALL_OTHER };

#if defined(__x86_64__)
#include "arch/x86_64/machine.h"
#elif defined(__aarch64__)
#include "arch/aarch64/machine.h"
#else
#error "cprof supports x86-64 and aarch64"
#endif

/* The runtime is compiled without vector registers, so hooks that come before a function's
 * arguments are saved need not save them. Anything that calls libc from a hook goes through here.
 */
void arch_call_saving_vectors(void (*function)(void));
