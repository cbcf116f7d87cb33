/* machine_stack.h: which addresses are on a thread's own stack, and so are safe to read. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* Addresses this close are taken to be on one stack. */
enum { SAME_STACK_SPAN = 65536 };

struct stretch {
    uintptr_t start, end;
};

static inline bool stretch_has(struct stretch stretch, uintptr_t address)
{
    return address >= stretch.start && address < stretch.end;
}

struct machine_stack {
    struct stretch known;
    bool may_be_larger;
};

/* The calling thread's. pthread_getattr_np would tell, but it allocates. */
struct machine_stack machine_stack_find(void);

bool machine_stack_probe(struct machine_stack *stack, uintptr_t address);

static inline bool machine_stack_has(struct machine_stack *stack, uintptr_t address)
{
    return stretch_has(stack->known, address) ||
           (stack->may_be_larger && machine_stack_probe(stack, address));
}

/* The calling thread's sigaltstack; empty if it has none. */
struct stretch alternate_stack(void);
