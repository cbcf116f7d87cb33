/* known_stacks.h: recognises a stack that has been seen before, without unwinding it.
 *
 * A program allocates from the same stacks again and again. Given the PC and the stack pointer, the
 * first return address says where the second is, and so on. So stacks are kept in a trie of return
 * addresses from the inside out, and recognising one takes a comparison for each frame.
 *
 *     (pc, sp) ─► [ a b c main ]
 *                     └─ x ─► [ y main ]      the stack a x y main
 */
#pragma once
#include "sample/walk.h"

/* Between two allocations a large program pushes all of this out of the cache, so what counts is
 * how few lines a search touches. It reads a stack from `key` on. */
struct known_stack {
    struct stack_place place;
    struct cprof_sample *item; /* For samples_add. */
    struct index_key key;
    struct cprof_sample *allocations; /* Its item for `heap`, once it has one. */
    uint64_t count;
    /* Each is a return address, and above that its slot's distance in words from the stack pointer.
     */
    uint64_t returns[];
};

enum { KNOWN_ADDRESS_BITS = 48 };

/* A hash table, a quarter the size of a struct index. Zero is empty. */
struct known_stacks {
    uint64_t *slots; /* Each is 0, or a stack's address with the top of its key's hash above it. */
    size_t mask, count;
};

static inline uint64_t known_hash(struct index_key key)
{
    return key.a * 0x9e3779b97f4a7c15U + (key.b ^ key.c << 13) * 0xbf58476d1ce4e5b9U;
}

static inline size_t known_first_slot(uint64_t hash)
{
    return hash >> 32;
}

static inline struct known_stack *known_in_slot(uint64_t slot)
{
    return (struct known_stack *)(slot & ((UINT64_C(1) << KNOWN_ADDRESS_BITS) - 1));
}

static inline struct known_stack *known_get(const struct known_stacks *known, struct index_key key)
{
    const uint64_t hash = known_hash(key);
    for (size_t i = known_first_slot(hash); known->mask; i++) {
        const uint64_t slot = known->slots[i & known->mask];
        struct known_stack *stack = known_in_slot(slot);
        if (!stack || (!((slot ^ hash) >> KNOWN_ADDRESS_BITS) && stack->key.a == key.a &&
                       stack->key.b == key.b && stack->key.c == key.c))
            return stack;
    }
    return NULL;
}

/* Where a search ended. */
struct known_miss {
    struct index_key key;
    uint64_t depth; /* How many return addresses the key stands for. */
    uintptr_t slot; /* Of the last of them. */
};

/* The caller's stack pointer must lie in the thread's own stack, which ends at `end`. */
static inline struct known_stack *known_find(const struct known_stacks *known,
                                             const struct registers *caller, uintptr_t end,
                                             struct known_miss *miss)
{
    const uintptr_t sp = caller->sp;
    struct index_key key = {caller->pc, sp,
                            end ^ (uint64_t)load_relaxed(&modules_generation) << 40};
    uint64_t depth = 0;
    uintptr_t slot = 0;
    for (struct known_stack *stack; (stack = known_get(known, key));) {
        uint64_t at = 0;
        for (uintptr_t found;; at++) {
            if (at == stack->count)
                return stack;
            slot = sp + (stack->returns[at] >> KNOWN_ADDRESS_BITS) * sizeof slot;
            found = arch_plain_address(word_at(slot));
            if ((found ^ stack->returns[at]) << (64 - KNOWN_ADDRESS_BITS)) {
                key = (struct index_key){(uintptr_t)&stack->returns[at], found, 0};
                break;
            }
        }
        depth += at + 1;
    }
    *miss = (struct known_miss){key, depth, slot};
    return NULL;
}

/* Adds the stack that the walker has just found, if it is of a kind that can be recognised and
 * there is room. */
void known_add(struct known_stacks *known, struct walker *walker, const struct known_miss *miss,
               struct address_range stack, struct stack_place place);
