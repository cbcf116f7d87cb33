#include "stack/machine_stack.h"

#include <sys/auxv.h>
#include <sys/resource.h>

#include "base/system.h"
#include "unwind/memory.h"

#define LARGEST_STACK ((uintptr_t)4 << 30)

struct machine_stack machine_stack_find(void)
{
    /* libc puts a thread's TLS at the top of its stack; the kernel, its random bytes at the top of
     * the first stack, which nothing else is mapped near. */
    if (sys(SYS_gettid) != sys(SYS_getpid)) {
        const uintptr_t top = arch_thread_pointer();
        return (struct machine_stack){.known = {top, top}, .may_be_larger = true};
    }
    struct rlimit limit = {0};
    sys(SYS_prlimit64, 0, RLIMIT_STACK, NULL, &limit);
    const uintptr_t top = getauxval(AT_RANDOM);
    const uintptr_t size = limit.rlim_cur < LARGEST_STACK ? limit.rlim_cur : LARGEST_STACK;
    return (struct machine_stack){.known = {size < top ? top - size : top, top}};
}

/* A thread's stack reaches down to its guard page. */
bool machine_stack_probe(struct machine_stack *stack, uintptr_t address)
{
    if (address >= stack->known.end || stack->known.end - address > LARGEST_STACK)
        return false;
    while (address < stack->known.start) {
        const uintptr_t page = (stack->known.start - 1) & ~(uintptr_t)(SMALLEST_PAGE - 1);
        /* Unlike address_readable, this does not trouble memcheck about unwritten memory. */
        char byte;
        if (!memory_copy(&byte, page, sizeof byte)) {
            stack->may_be_larger = false;
            return false;
        }
        stack->known.start = page;
    }
    return true;
}

struct address_range alternate_stack(void)
{
    stack_t stack = {.ss_flags = SS_DISABLE};
    sys(SYS_sigaltstack, NULL, &stack);
    const uintptr_t start = (uintptr_t)stack.ss_sp;
    return (struct address_range){start,
                                  stack.ss_flags & SS_DISABLE ? start : start + stack.ss_size};
}
