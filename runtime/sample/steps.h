/* steps.h: the calls that a walk has passed, innermost first, until they can be added to the tree
 * from the outside in. However deep the stack, they take room only for calls that differ. */
#pragma once
#include "sample/stack_tree.h"

struct step {
    struct sampled_call call;
    uintptr_t slot, value; /* As in struct path_entry; 0 if there is nothing to remember. */
};

/* Zero is empty. */
struct steps {
    struct step *items;
    uint32_t *seen; /* Working space, for twice the capacity. */
    uint32_t count, capacity;
};

/* False without memory. The last step stays the last. */
bool steps_make_room(struct steps *steps, struct arena *arena);
