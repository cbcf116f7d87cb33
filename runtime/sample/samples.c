#include "sample/samples.h"

#include "base/fork.h"
#include "base/settings.h"
#include "modules/modules.h"
#include "stack/shadow_stack.h"

/* What each costs, in the file and in an index that is at least a quarter full. */
enum {
    INDEX_COST = 4 * sizeof(struct index_entry),
    NODE_COST = sizeof(struct cprof_node) + 2 * (size_t)INDEX_COST,
    SAMPLE_COST = sizeof(struct cprof_sample) + INDEX_COST,
};

static uint64_t stack_bytes RESET_ON_FORK;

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

static __attribute__((noinline)) cprof_ref add_child(struct sample_table *table, cprof_ref parent,
                                                     struct cprof_arc *called)
{
    const cprof_ref arc = called->self;
    cprof_ref node = 0;
    if (!charge(NODE_COST))
        return 0;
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
    index_put(&table->nodes, &table->arena, (struct index_key){parent, arc, 0}, node);
    return node;
}

/* The node for `parent`'s stack and one more call; 0 if there is no room. */
static inline cprof_ref child_of(struct sample_table *table, cprof_ref parent,
                                 struct cprof_arc *called)
{
    const cprof_ref node =
        (cprof_ref)index_get(&table->nodes, (struct index_key){parent, called->self, 0});
    return node ? node : add_child(table, parent, called);
}

struct path {
    cprof_ref node;
    bool cut;
};

/* Extends the path by a lane's frames up to `top`. With a mark, only those pushed since the last
 * sample are looked up, so depth costs nothing. */
static inline __attribute__((always_inline)) void extend(struct sample_table *table,
                                                         struct path *path, const struct lane *lane,
                                                         struct frame *top, enum frame_mark mark)
{
    struct frame *frame = NULL;
    if (mark != MARK_NONE)
        for (frame = top; frame && !frame_has_mark(frame, mark);)
            frame = frame_below(frame);
    if (frame)
        path->node = frame->nodes[mark];
    while (frame != top && !path->cut) {
        frame = frame ? frame_above(frame) : stack_bottom(&lane->stack);
        const cprof_ref node = child_of(table, path->node, frame_arc(frame));
        path->cut = !node;
        path->node = node ? node : path->node;
        if (node && mark != MARK_NONE) {
            frame->nodes[mark] = node;
            frame->position -= 1U << mark;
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
        extend(table, &path, interrupted, stack_top(&interrupted->stack), MARK_NONE);
    extend(table, &path, lane, sample->top, lane->level ? MARK_NONE : table->mark);
    return path;
}

/* What tells one sample item from another, besides its PC and site. */
struct place {
    cprof_ref node, top;
    uint8_t flags;
};

static struct index_key key_of(const struct sample *sample, struct place place)
{
    return (struct index_key){
        sample->pc, sample->site ^ (uint64_t)sample->event << 56 ^ (uint64_t)place.flags << 60,
        (uint64_t)place.node << 32 | place.top};
}

static inline struct cprof_sample *find_item(const struct sample_table *table,
                                             const struct sample *sample, struct place place)
{
    struct cprof_sample *item =
        (struct cprof_sample *)index_get(&table->samples, key_of(sample, place));
    return item && module_is_loaded(item->pc_module) ? item : NULL;
}

static __attribute__((noinline)) struct cprof_sample *
add_item(struct sample_table *table, const struct sample *sample, struct place place)
{
    struct cprof_sample *item = NULL;
    if (place.node && !charge(SAMPLE_COST)) {
        /* Without a stack, their number is bounded by the program's size. */
        place.node = 0;
        place.flags |= CPROF_SAMPLE_CUT;
        item = find_item(table, sample, place);
    }
    if (item)
        return item;
    item = list_reserve(&table->sample_list, NULL);
    if (!item)
        return NULL;
    *item = (struct cprof_sample){.pc = sample->pc,
                                  .site = sample->site,
                                  .node = place.node,
                                  .top = place.top,
                                  .pc_module = sample->pc ? module_at(sample->pc) : 0,
                                  .event = (uint8_t)sample->event,
                                  .flags = place.flags};
    list_commit(&table->sample_list);
    index_put(&table->samples, &table->arena, key_of(sample, place), (uintptr_t)item);
    return item;
}

void samples_add(struct sample_table *table, const struct sample *sample)
{
    const struct path path = intern_stack(table, sample);
    const struct place place = {path.node, sample->top ? frame_arc(sample->top)->self : 0,
                                (uint8_t)(sample->flags | (path.cut ? CPROF_SAMPLE_CUT : 0))};
    struct cprof_sample *item = find_item(table, sample, place);
    item = item ? item : add_item(table, sample, place);
    if (!item) {
        store_loss(CPROF_LOSS_SAMPLES, 1);
        return;
    }
    store_relaxed(&item->hits, item->hits + 1);
    store_relaxed(&item->value, item->value + sample->value);
}
