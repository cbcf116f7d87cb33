#include "sample/last_path.h"

#include "stack/frame.h"

enum { FIRST_CAPACITY = 32, USUAL_CAPACITY = 256, INNERMOST_KEPT = 64 };

static bool holds(const struct last_path *path, const struct path_entry *entry,
                  struct stack_memory *stack)
{
    uintptr_t word;
    if (path->is_of_shadow_frames)
        return (uintptr_t)frame_arc((const struct frame *)entry->slot) == entry->value;
    return stack_read(stack, entry->slot, &word) && arch_plain_address(word) == entry->value;
}

uint32_t path_intact(const struct last_path *path, uint32_t count, struct stack_memory *stack)
{
    const struct path_entry *entries = path->entries;
    uint32_t intact = 0;
    /* Every allocation comes here, so the common case has a loop of its own. */
    const uintptr_t start = stack->readable.start, size = stack->readable.end - start;
    const uintptr_t starts = path->is_of_shadow_frames || size < sizeof start ? 0 : size - 7;
    while (intact < count && entries[intact].slot - start < starts &&
           arch_plain_address(word_at(entries[intact].slot)) == entries[intact].value)
        intact++;
    while (intact < count && holds(path, &entries[intact], stack))
        intact++;
    return intact;
}

/* Keeps the entries on either side of each new node. */
static void drop_repeats(struct last_path *path)
{
    struct path_entry *entries = path->entries;
    const uint32_t count = path->count;
    uint32_t kept = 1;
    path->count = 0;
    signal_fence();
    for (uint32_t i = 1; i < count; i++)
        if (i + INNERMOST_KEPT >= count || entries[i].node != entries[kept - 1].node ||
            entries[i].node != entries[i + 1].node)
            entries[kept++] = entries[i];
    signal_fence();
    path->count = kept;
}

bool path_make_room(struct last_path *path, struct arena *arena)
{
    if (path->capacity >= USUAL_CAPACITY)
        drop_repeats(path);
    if (path->count < path->capacity / 4 * 3)
        return true;
    const uint32_t capacity = path->capacity ? 2 * path->capacity : FIRST_CAPACITY;
    struct path_entry *entries = arena_take(arena, capacity * sizeof *entries);
    if (!entries)
        return false;
    for (uint32_t i = 0; i < path->count; i++)
        entries[i] = path->entries[i];
    signal_fence();
    path->entries = entries;
    signal_fence();
    path->capacity = capacity;
    return true;
}

bool path_copy(struct last_path *to, const struct last_path *from, uint32_t count,
               struct arena *arena)
{
    to->count = 0;
    signal_fence();
    to->is_of_shadow_frames = from->is_of_shadow_frames;
    for (uint32_t i = 0; i < count; i++)
        if (!path_add(to, arena, from->entries[i]))
            return false;
    return true;
}
