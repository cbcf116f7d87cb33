/* prefetch.h: asks for memory that is about to be read. */
#pragma once

static inline void prefetch(const void *address)
{
    __builtin_prefetch(address);
    /* Without a side effect, gcc deletes the calls of a function that only prefetches. */
    __asm__ volatile("");
}
