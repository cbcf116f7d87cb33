/* fast_state.h: the part of a lane that the fast paths read on every call.
 *
 * While a thread lives, its first lane's is in its TLS, which saves the hooks a load. No
 * other thread may write there, since the thread may have gone. */
#pragma once
#include "base/arena.h"
#include "stack/frame.h"

struct fast_state {
    /* While the lane is free, its top frame. A hook holds it by storing holder_mark in the upper
     * half, which makes it negative, and frees it by storing the new top. */
    union {
        intptr_t top;
        struct {
            uint32_t top_low; /* Or HELD_IN_C. */
            uint32_t holder;
        };
    };
    int64_t clock;      /* -1 less the calls so far, so that adding it to `seqs` opens an arc. */
    uint64_t slot_mask; /* Gives a byte offset. 0 closes the table. */
    const struct slot *slots;
    /* How many more slots the fast paths may pass over, or checks for recursion make, before a call
     * goes to C. So C sees a sample of the calls that cost extra: see arcs_tune. */
    int64_t probe_budget;
    const struct shadow_stack *stack;
    struct function_state *functions;
    const struct site_table *sites;
    struct context_table *contexts; /* NULL unless they are counted. */
};

enum { HELD_IN_C = 1 };

/* It has room for only the low bits of the stack pointer. */
static inline uint32_t holder_mark(uintptr_t stack_pointer)
{
    return (uint32_t)(stack_pointer >> HOLDER_SHIFT) | HOLDER_MARK;
}

/* The top frame, given fast_state.top_low and shadow_stack.top. */
static inline struct frame *top_from(uint32_t top_low, struct frame *known_top)
{
    const uintptr_t in_segment = CHUNK_SIZE - 1;
    return top_low == HELD_IN_C
               ? known_top
               : (struct frame *)(((uintptr_t)known_top & ~in_segment) + (top_low & in_segment));
}

/* The address nearest to `address` that the holder's stack pointer may be. */
uintptr_t fast_state_holder_near(const struct fast_state *state, uintptr_t address);

/* The calling thread's state in TLS, and its offset from its thread pointer. */
struct fast_state *fast_state_in_tls(void);
intptr_t fast_state_tls_offset(void);
