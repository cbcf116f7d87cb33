#include "sample/known_stacks.h"

#include "base/fork.h"
#include "base/settings.h"

/* It only saves time, so it must not use up the room for stacks: it gets an eighth as much again.
 */
enum { SHARE_OF_BUDGET = 8, MOST_FRAMES = 192 };

static uint64_t used_bytes RESET_ON_FORK;

static bool fits(const struct path_entry *entry, struct address_range stack)
{
    return range_has(stack, entry->slot) && (entry->slot - stack.start) % sizeof(uintptr_t) == 0 &&
           (entry->slot - stack.start) / sizeof(uintptr_t) <= UINT16_MAX &&
           !(entry->value >> KNOWN_ADDRESS_BITS);
}

void known_add(struct index *known, struct walker *walker, const struct known_miss *miss,
               struct address_range stack, struct stack_place place)
{
    const struct last_path *path = &walker->last;
    if (!walker->last_is_whole || path->count > MOST_FRAMES || miss->depth > path->count)
        return;
    const uint64_t count = path->count - miss->depth;
    /* After alloca, the same return address may lead to another slot. */
    if (miss->depth && path->entries[count].slot != miss->slot)
        return;
    for (uint64_t i = 0; i < count; i++)
        if (!fits(&path->entries[i], stack))
            return;
    const size_t size = sizeof(struct known_stack) + count * sizeof(uint64_t);
    if (load_relaxed(&used_bytes) > settings.stacks_bytes / SHARE_OF_BUDGET)
        return;
    add_relaxed(&used_bytes, size + INDEX_COST);
    struct known_stack *added = arena_take(&walker->arena, size);
    if (!added)
        return;
    added->place = place;
    added->place.item = &added->item;
    added->count = count;
    for (uint64_t i = 0; i < count; i++) {
        const struct path_entry *entry = &path->entries[count - 1 - i];
        added->returns[i] =
            (entry->slot - stack.start) / sizeof(uintptr_t) << KNOWN_ADDRESS_BITS | entry->value;
    }
    index_put(known, &walker->arena, miss->key, (uintptr_t)added);
}
