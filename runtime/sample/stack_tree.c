#include "sample/stack_tree.h"

#include "file/stack_budget.h"

/* No node has this reference, so it sets other keys apart from those of children. */
#define NOT_A_PARENT UINT32_MAX

void tree_reset(struct stack_tree *tree, cprof_ref thread)
{
    *tree = (struct stack_tree){.calls = ITEM_LIST(CPROF_TAG_STACK_CALL, struct cprof_stack_call),
                                .nodes = ITEM_LIST(CPROF_TAG_NODE, struct cprof_node)};
    tree->calls.thread = tree->nodes.thread = thread;
}

bool tree_call_is_current(cprof_ref call)
{
    const struct cprof_stack_call *item = store_item(call);
    return module_is_loaded(item->site_module) && module_is_loaded(item->callee_module);
}

cprof_ref tree_call(struct stack_tree *tree, struct arena *arena, const struct sampled_call *call)
{
    if (call->arc && !call->callee)
        return call->arc;
    const uintptr_t site = call->site == SITE_UNKNOWN ? 0 : call->site;
    const struct cprof_stack_call made = {
        .site = site,
        .callee = call->callee,
        .caller = call->caller,
        .arc = call->arc,
        .site_module = site ? module_at(site - 1) : 0,
        .callee_module = module_at(call->callee),
        .flags = call->site == SITE_UNKNOWN ? CPROF_STACK_INCOMPLETE : 0};
    /* Addresses leave room for their modules. */
    struct index_key key = child_key(NOT_A_PARENT, call);
    key.a ^= (uint64_t)made.site_module << 48;
    key.b ^= (uint64_t)made.callee_module << 48;
    cprof_ref ref = (cprof_ref)index_get(&tree->children, key);
    struct cprof_stack_call *item = ref ? NULL : list_reserve(&tree->calls, &ref);
    if (item) {
        *item = made;
        list_commit(&tree->calls);
        index_put(&tree->children, arena, key, ref);
    }
    return ref;
}

static bool is_on_path(cprof_ref node, cprof_ref call)
{
    for (const struct cprof_node *item; node; node = item->parent) {
        item = store_item(node);
        if (item->arc == call)
            return true;
    }
    return false;
}

static cprof_ref add_node(struct stack_tree *tree, cprof_ref parent, cprof_ref call)
{
    if (!stack_budget_take(sizeof(struct cprof_node) + INDEX_COST))
        return 0;
    if (is_on_path(parent, call))
        return parent;
    cprof_ref node = 0;
    struct cprof_node *item = list_reserve(&tree->nodes, &node);
    if (!item)
        return 0;
    *item = (struct cprof_node){parent, call};
    list_commit(&tree->nodes);
    return node;
}

struct tree_child tree_add_child(struct stack_tree *tree, struct arena *arena, cprof_ref parent,
                                 const struct sampled_call *call)
{
    struct tree_child child = {.call = tree_call(tree, arena, call)};
    if (!child.call)
        return child;
    /* Libraries that take turns at one address take turns in `children`, but keep their nodes. */
    const bool may_return = load_relaxed(&modules_generation);
    const struct index_key by_item = {parent, child.call, UINT64_MAX};
    child.node = may_return ? (cprof_ref)index_get(&tree->children, by_item) : 0;
    child.node = child.node ? child.node : add_node(tree, parent, child.call);
    if (child.node && may_return)
        index_put(&tree->children, arena, by_item, child.node);
    if (child.node)
        index_put(&tree->children, arena, child_key(parent, call),
                  (uint64_t)child.call << 32 | child.node);
    return child;
}
