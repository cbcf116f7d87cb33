/* Enters a function as hand-written coroutine switchers do: on a stack that is a local array, with
 * a return address that leads nowhere. */
#include "support/program.h"

#include <stdint.h>
#include <unistd.h>

LEAF(leaf)

COUNTED static void entry(void)
{
    call_times(leaf, 10);
    _exit(0);
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    _Alignas(16) char stack[1 << 16];
    const uintptr_t nowhere = strtoull(argv[1], NULL, 0);
#ifdef __x86_64__
    __asm__ volatile("mov %0, %%rsp; push %1; jmp *%2" ::"r"(stack + sizeof stack), "r"(nowhere),
                     "r"(entry)
                     : "memory");
#else
    __asm__ volatile("mov sp, %0; mov x30, %1; br %2" ::"r"(stack + sizeof stack), "r"(nowhere),
                     "r"(entry)
                     : "memory", "x30");
#endif
    return 1;
}
