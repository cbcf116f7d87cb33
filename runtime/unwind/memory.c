#include "unwind/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/uio.h>

#include "base/system.h"

static uintptr_t page_of(uintptr_t address)
{
    return address & ~(uintptr_t)(SMALLEST_PAGE - 1);
}

bool memory_copy(void *to, uintptr_t from, size_t size)
{
    const struct iovec local = {to, size}, remote = {(void *)from, size};
    const long copied = sys(SYS_process_vm_readv, sys(SYS_gettid), &local, 1, &remote, 1, 0);
    if (copied >= 0 || copied == -EFAULT || from + size < from)
        return copied == (long)size;
    /* Emulators and some sandboxes refuse that call. */
    for (uintptr_t page = page_of(from); page < from + size; page += SMALLEST_PAGE)
        if (!address_readable(page < from ? from : page))
            return false;
    memcpy(to, (const void *)from, size);
    return true;
}

bool stack_read_slowly(struct stack_memory *stack, uintptr_t address, uintptr_t *word)
{
    if (address % sizeof *word || address < SMALLEST_PAGE)
        return false;
    if (stack->is_remote)
        return memory_copy(word, address, sizeof *word);
    if (!address_readable(address))
        return false;
    /* A stack has no holes, but where a coroutine's ends is unknown. */
    const uintptr_t page = page_of(address);
    stack->readable.start = page == stack->readable.end ? stack->readable.start : page;
    stack->readable.end = range_has(stack->own, address) ? stack->own.end : page + SMALLEST_PAGE;
    *word = word_at(address);
    return true;
}
