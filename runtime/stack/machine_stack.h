/* machine_stack.h: which addresses are on a thread's own stack, and so are safe to read. */
#pragma once
#include "base/address_range.h"

/* Addresses this close are taken to be on one stack. */
enum { SAME_STACK_SPAN = 65536 };

struct machine_stack {
    struct address_range known;
    bool may_be_larger;
};

/* The calling thread's. pthread_getattr_np would tell, but it allocates. */
struct machine_stack machine_stack_find(void);

bool machine_stack_probe(struct machine_stack *stack, uintptr_t address);

static inline bool machine_stack_has(struct machine_stack *stack, uintptr_t address)
{
    return range_has(stack->known, address) ||
           (stack->may_be_larger && machine_stack_probe(stack, address));
}

/* The calling thread's sigaltstack; empty if it has none. */
struct address_range alternate_stack(void);
