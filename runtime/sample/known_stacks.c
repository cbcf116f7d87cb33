#include "sample/known_stacks.h"

#include "base/fork.h"
#include "base/settings.h"

/* It only saves time, so it must not use up the room for stacks: it gets an eighth as much again.
 */
enum { SHARE_OF_BUDGET = 8, MOST_FRAMES = 192, FIRST_SLOTS = 32 };

static uint64_t used_bytes RESET_ON_FORK;

static bool fits(const struct path_entry *entry, struct address_range stack)
{
    return range_has(stack, entry->slot) && (entry->slot - stack.start) % sizeof(uintptr_t) == 0 &&
           (entry->slot - stack.start) / sizeof(uintptr_t) <= UINT16_MAX &&
           !(entry->value >> KNOWN_ADDRESS_BITS);
}

static void put(const struct known_stacks *known, const struct known_stack *stack)
{
    const uint64_t hash = known_hash(stack->key);
    size_t i = known_first_slot(hash);
    while (known->slots[i & known->mask])
        i++;
    publish(&known->slots[i & known->mask],
            hash >> KNOWN_ADDRESS_BITS << KNOWN_ADDRESS_BITS | (uintptr_t)stack);
}

static bool make_room(struct known_stacks *known, struct arena *arena)
{
    if (known->count < known->mask / 2)
        return true;
    const struct known_stacks old = *known;
    struct known_stacks grown = {.mask = old.mask ? 2 * old.mask + 1 : FIRST_SLOTS - 1};
    grown.slots = arena_take(arena, (grown.mask + 1) * sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; old.mask && i <= old.mask; i++)
        if (old.slots[i])
            put(&grown, known_in_slot(old.slots[i]));
    /* A handler that jumps away between the stores leaves a table that is only used in part. */
    publish(&known->slots, grown.slots);
    publish(&known->mask, grown.mask);
    arena_discard(old.slots, old.mask * sizeof *old.slots);
    return true;
}

void known_add(struct known_stacks *known, struct walker *walker, const struct known_miss *miss,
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
    add_relaxed(&used_bytes, size + 4 * sizeof *known->slots);
    struct known_stack *added = arena_take(&walker->arena, size);
    if (!added || (uintptr_t)added >> KNOWN_ADDRESS_BITS || !make_room(known, &walker->arena))
        return;
    added->key = miss->key;
    added->place = place;
    added->place.item = &added->item;
    added->count = count;
    for (uint64_t i = 0; i < count; i++) {
        const struct path_entry *entry = &path->entries[count - 1 - i];
        added->returns[i] =
            (entry->slot - stack.start) / sizeof(uintptr_t) << KNOWN_ADDRESS_BITS | entry->value;
    }
    known->count++;
    put(known, added);
}
