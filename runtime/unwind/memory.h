/* memory.h: reads memory that may not be there. */
#pragma once
#include "arch/arch.h"
#include "base/address_range.h"

struct stack_memory {
    struct address_range readable; /* May be read directly. */
    struct address_range own;      /* The thread's stack, of which only the upper part is mapped. */
    /* The thread is not the calling one, and may unmap anything but its own stack meanwhile. */
    bool is_remote;
};

static inline struct stack_memory stack_memory_above(uintptr_t sp, struct address_range own)
{
    return (struct stack_memory){.readable = {sp, range_has(own, sp) ? own.end : sp}, .own = own};
}

static inline uintptr_t word_at(uintptr_t address)
{
    typedef uintptr_t __attribute__((may_alias, aligned(1))) any_word;
    return *(const volatile any_word *)address;
}

bool stack_read_slowly(struct stack_memory *stack, uintptr_t address, uintptr_t *word);

static inline bool stack_read(struct stack_memory *stack, uintptr_t address, uintptr_t *word)
{
    if (!address || !range_has(stack->readable, address) ||
        stack->readable.end - address < sizeof *word)
        return stack_read_slowly(stack, address, word);
    *word = word_at(address);
    return true;
}

/* For memory that another thread may be unmapping. False unless all was copied. */
bool memory_copy(void *to, uintptr_t from, size_t size);
