#include "sample/samples.h"

#include "base/system.h"
#include "count/stack.h"
#include "process/modules.h"
#include "process/settings.h"

/* What each costs, in the file and in an index that is at least a quarter full. */
enum {
    INDEX_COST = 4 * sizeof(struct index_entry),
    NODE_COST = sizeof(struct cprof_node) + 2 * (size_t)INDEX_COST,
    SAMPLE_COST = sizeof(struct cprof_sample) + INDEX_COST,
};

static uint64_t stack_bytes;

void samples_forget(void)
{
    stack_bytes = 0;
}

static bool charge(uint64_t cost)
{
    if (load_relaxed(&stack_bytes) + cost > settings.stacks_bytes)
        return false;
    add_relaxed(&stack_bytes, cost);
    return true;
}

void samples_reset(struct sample_table *table, cprof_ref thread, enum frame_mark mark)
{
    arena_release(&table->arena);
    *table = (struct sample_table){.mark = mark,
                                   .node_list = ITEM_LIST(CPROF_TAG_NODE, struct cprof_node),
                                   .sample_list = ITEM_LIST(CPROF_TAG_SAMPLE, struct cprof_sample)};
    table->node_list.thread = table->sample_list.thread = thread;
}

/* The index maps {parent, arc, 0} to a node, and {node, 0, 1} to that node's item. */
static bool is_on_path(const struct sample_table *table, cprof_ref node, cprof_ref arc)
{
    while (node) {
        const struct cprof_node *item =
            (const struct cprof_node *)index_get(&table->nodes, (struct index_key){node, 0, 1});
        if (!item || item->arc == arc)
            return item != NULL;
        node = item->parent;
    }
    return false;
}

/* The node for `parent`'s stack and one more call; 0 if there is no room. */
static cprof_ref child_of(struct sample_table *table, cprof_ref parent, struct cprof_arc *called)
{
    const cprof_ref arc = arc_base(called)->self;
    const struct index_key key = {parent, arc, 0};
    cprof_ref node = (cprof_ref)index_get(&table->nodes, key);
    if (node || !charge(NODE_COST))
        return node;
    if (called->flags & CPROF_ARC_REPEAT && is_on_path(table, parent, arc)) {
        node = parent;
    } else {
        struct cprof_node *item = list_reserve(&table->node_list, &node);
        if (!item)
            return 0;
        *item = (struct cprof_node){parent, arc};
        list_commit(&table->node_list);
        index_put(&table->nodes, &table->arena, (struct index_key){node, 0, 1}, (uintptr_t)item);
    }
    index_put(&table->nodes, &table->arena, key, node);
    return node;
}

struct path {
    cprof_ref node;
    bool cut;
};

/* Extends the path by a lane's frames up to `top`. With a mark, only those pushed since the last
 * sample are looked up, so depth costs nothing. */
static void extend(struct sample_table *table, struct path *path, const struct lane *lane,
                   struct frame *top, enum frame_mark mark)
{
    struct frame *frame = NULL;
    if (mark != MARK_NONE)
        for (frame = top; frame && !(frame->position >> mark & 1);)
            frame = frame_below(frame);
    if (frame)
        path->node = frame->nodes[mark];
    while (frame != top && !path->cut) {
        frame = frame ? frame_above(frame) : stack_bottom(lane);
        const cprof_ref node = child_of(table, path->node, load_relaxed(&frame->arc));
        path->cut = !node;
        path->node = node ? node : path->node;
        if (node && mark != MARK_NONE) {
            frame->nodes[mark] = node;
            frame->position |= 1U << mark;
        }
    }
}

static struct path intern_stack(struct sample_table *table, const struct sample *sample)
{
    struct path path = {0};
    if (!sample->top)
        return path;
    const struct lane *lane = sample->lane;
    for (const struct lane *interrupted = lane - lane->level; interrupted < lane; interrupted++)
        extend(table, &path, interrupted, stack_top(interrupted), MARK_NONE);
    extend(table, &path, lane, sample->top, lane->level ? MARK_NONE : table->mark);
    return path;
}

static struct index_key key_of(const struct cprof_sample *item)
{
    return (struct index_key){item->pc ^ (uint64_t)item->pc_module << 48,
                              item->site ^ (uint64_t)item->event << 56 ^
                                  (uint64_t)item->flags << 60,
                              (uint64_t)item->node << 32 | item->top};
}

static struct cprof_sample *item_for(struct sample_table *table, struct cprof_sample *wanted)
{
    struct cprof_sample *item = (struct cprof_sample *)index_get(&table->samples, key_of(wanted));
    if (!item && wanted->node && !charge(SAMPLE_COST)) {
        /* Without a stack, their number is bounded by the program's size. */
        wanted->node = 0;
        wanted->flags |= CPROF_SAMPLE_CUT;
        item = (struct cprof_sample *)index_get(&table->samples, key_of(wanted));
    }
    if (item)
        return item;
    item = list_reserve(&table->sample_list, NULL);
    if (!item)
        return NULL;
    *item = *wanted;
    list_commit(&table->sample_list);
    index_put(&table->samples, &table->arena, key_of(item), (uintptr_t)item);
    return item;
}

void samples_repeat(struct cprof_sample *item, uint64_t value)
{
    store_relaxed(&item->hits, item->hits + 1);
    store_relaxed(&item->value, item->value + value);
}

struct cprof_sample *samples_add(struct sample_table *table, const struct sample *sample)
{
    const struct path path = intern_stack(table, sample);
    struct cprof_sample wanted = {
        .pc = sample->pc,
        .site = sample->site,
        .node = path.node,
        .top = sample->top ? arc_base(load_relaxed(&sample->top->arc))->self : 0,
        .pc_module = sample->pc ? module_at(sample->pc) : 0,
        .event = (uint8_t)sample->event,
        .flags = (uint8_t)(sample->flags | (path.cut ? CPROF_SAMPLE_CUT : 0)),
    };
    struct cprof_sample *item = item_for(table, &wanted);
    if (item)
        samples_repeat(item, sample->value);
    else
        store_loss(CPROF_LOSS_SAMPLES, 1);
    return item;
}
