/* last_path.h: the stack as an earlier sample found it, so that the next need not walk it all.
 *
 * A walk that comes to a remembered return address, in the same slot, can stop there if the slots
 * further out are unchanged too. Checking those is a load each, and far cheaper than unwinding.
 * Of a deep recursion only the calls that made nodes, and the innermost, are remembered. */
#pragma once
#include "base/arena.h"
#include "base/system.h"
#include "cprof_format.h"
#include "unwind/memory.h"

struct path_entry {
    uintptr_t slot, value; /* Where the call's return address was; or its shadow frame and arc. */
    cprof_ref node;        /* The stack without this call. */
    cprof_ref caller;      /* As in struct sampled_call. */
};

/* Outermost first. Zero is empty. */
struct last_path {
    struct path_entry *entries;
    uint32_t count, capacity;
    bool is_of_shadow_frames;
};

/* How many of the first `count` entries still hold. */
uint32_t path_intact(const struct last_path *path, uint32_t count, struct stack_memory *stack);

/* False without memory. */
bool path_make_room(struct last_path *path, struct arena *arena);

static inline bool path_add(struct last_path *path, struct arena *arena, struct path_entry entry)
{
    if (path->count == path->capacity && !path_make_room(path, arena))
        return false;
    path->entries[path->count] = entry;
    signal_fence(); /* A handler may jump away. */
    path->count++;
    return true;
}

/* Takes the first `count` entries. False without memory. */
bool path_copy(struct last_path *to, const struct last_path *from, uint32_t count,
               struct arena *arena);
