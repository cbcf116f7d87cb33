/* stack_tree.h: the tree of sampled stacks in the file. A node is its parent's stack and one call.
 *
 * A call that is already on a path is not added again, so recursion adds no depth. */
#pragma once
#include "base/index.h"
#include "base/system.h"
#include "file/store.h"
#include "modules/modules.h"

/* For a call whose caller could not be found. */
#define SITE_UNKNOWN UINTPTR_MAX

/* As struct cprof_stack_call. With an `arc` but no `callee`, only the hooks know of the call. */
struct sampled_call {
    uintptr_t site, callee;
    cprof_ref caller, arc;
};

/* One writer at a time. */
struct stack_tree {
    struct index children; /* By parent and call. Also the calls themselves, and the nodes. */
    struct item_list calls, nodes;
};

struct tree_child {
    cprof_ref node; /* 0 if there was no room. */
    cprof_ref call; /* A cprof_stack_call or a cprof_arc. */
};

/* What an entry costs in an index, which is at least a quarter full. */
enum { INDEX_COST = 4 * sizeof(struct index_entry) };

void tree_reset(struct stack_tree *tree, cprof_ref thread);

static inline struct index_key child_key(cprof_ref parent, const struct sampled_call *call)
{
    return (struct index_key){call->site, call->arc ? ~(uint64_t)call->arc : call->callee,
                              (uint64_t)parent << 32 | call->caller};
}

struct tree_child tree_add_child(struct stack_tree *tree, struct arena *arena, cprof_ref parent,
                                 const struct sampled_call *call);

/* The item for a call, outside any stack. Their number is bounded by the program's size. */
cprof_ref tree_call(struct stack_tree *tree, struct arena *arena, const struct sampled_call *call);

/* Whether the modules that the item names are still where they were. */
bool tree_call_is_current(cprof_ref call);

static inline struct tree_child tree_child(struct stack_tree *tree, struct arena *arena,
                                           cprof_ref parent, const struct sampled_call *call)
{
    const uint64_t found = index_get(&tree->children, child_key(parent, call));
    const struct tree_child child = {(cprof_ref)found, (cprof_ref)(found >> 32)};
    if (found &&
        (!load_relaxed(&modules_generation) || !call->callee || tree_call_is_current(child.call)))
        return child;
    return tree_add_child(tree, arena, parent, call);
}
