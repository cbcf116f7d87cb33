/* totals.c: derives every self and total figure from the samples, in linear time. */
#include "profile/builder/builder_state.h"
#include "profile/builder/nodes.h"

#include <string.h>

static void measure_add(struct profile *profile, struct measure *measure, size_t event,
                        struct amount amount)
{
    const size_t events = profile->events.count;
    if (!measure->row) {
        measure->row = ++profile->amount_rows;
        for (size_t i = 0; i < events; i++)
            array_push(&profile->amounts, (struct amount){0});
    }
    amount_add(&profile->amounts.items[(measure->row - 1) * events + event], amount);
}

static struct image_use *image_use(struct profile *profile, struct map *ids, uint32_t program,
                                   uint32_t image)
{
    const uint32_t id = map_intern(ids, program, image, (uint32_t)profile->image_uses.count);
    if (id == profile->image_uses.count)
        array_push(&profile->image_uses, (struct image_use){.program = program, .image = image});
    return &profile->image_uses.items[id];
}

static int compare_image_uses(const void *left, const void *right)
{
    const struct image_use *a = left, *b = right;
    if (a->program != b->program)
        return COMPARE(a->program, b->program);
    if ((a->image == a->program) != (b->image == b->program))
        return a->image == a->program ? -1 : 1;
    return COMPARE(a->image, b->image);
}

static void add_self(struct profile *profile, struct map *uses, const struct sample *sample)
{
    const struct frame *frame = &profile->frames.items[sample->frame];
    struct function *function = &profile->functions.items[frame->function];
    struct thread *thread = &profile->threads.items[sample->thread];
    measure_add(profile, &function->self, sample->event, sample->amount);
    measure_add(profile, &thread->self, sample->event, sample->amount);
    measure_add(profile, &profile->nodes.items[frame->node].self, sample->event, sample->amount);
    const uint32_t image = sample->location == NO_ID
                               ? function->image
                               : profile->locations.items[sample->location].image;
    if (image == NO_ID)
        return;
    struct image_use *use =
        image_use(profile, uses, profile->processes.items[thread->process].program, image);
    measure_add(profile, &use->self, sample->event, sample->amount);
    measure_add(profile, &profile->images.items[image].self, sample->event, sample->amount);
}

static void add_selves(struct profile *profile)
{
    struct map uses = {0};
    for (size_t i = 0; i < profile->threads.count; i++) {
        const uint32_t program =
            profile->processes.items[profile->threads.items[i].process].program;
        if (program != NO_ID)
            image_use(profile, &uses, program, program);
    }
    for (size_t i = 0; i < profile->samples.count; i++)
        add_self(profile, &uses, &profile->samples.items[i]);
    array_sort(&profile->image_uses, compare_image_uses);
    map_free(&uses);
}

/* A walk over the frames that knows how often each function, arc and site is on the way down. */
struct walk {
    struct profile *profile;
    struct amount *below; /* By frame and event: its own samples and its descendants'. */
    uint32_t *first_child, *next_sibling;
    uint32_t *function_depth, *arc_depth, *site_depth;
};

static void credit(const struct walk *walk, uint32_t frame, struct measure *total)
{
    const size_t events = walk->profile->events.count;
    for (size_t event = 0; event < events; event++) {
        const struct amount amount = walk->below[frame * events + event];
        if (amount.value || amount.hits) /* Most contexts have no sample. */
            measure_add(walk->profile, total, event, amount);
    }
}

static void enter_site(const struct walk *walk, uint32_t frame, uint32_t id)
{
    if (id == NO_ID)
        return;
    struct site *site = &walk->profile->sites.items[id];
    if (!walk->site_depth[id]++)
        credit(walk, frame, &site->total);
    if (!walk->arc_depth[site->arc]++)
        credit(walk, frame, &walk->profile->arcs.items[site->arc].total);
}

static void leave_site(const struct walk *walk, uint32_t id)
{
    if (id == NO_ID)
        return;
    walk->site_depth[id]--;
    walk->arc_depth[walk->profile->sites.items[id].arc]--;
}

/* Only the outermost activation is credited, so that a sample counts once. */
static void enter(const struct walk *walk, uint32_t id)
{
    const struct frame *frame = &walk->profile->frames.items[id];
    if (!walk->function_depth[frame->function]++)
        credit(walk, id, &walk->profile->functions.items[frame->function].total);
    enter_site(walk, id, frame->site);
    enter_site(walk, id, frame->counted_site);
}

static void leave(const struct walk *walk, uint32_t id)
{
    const struct frame *frame = &walk->profile->frames.items[id];
    walk->function_depth[frame->function]--;
    leave_site(walk, frame->site);
    leave_site(walk, frame->counted_site);
}

/* Returns the first root. */
static uint32_t link_frames(const struct walk *walk)
{
    const struct profile *profile = walk->profile;
    const size_t events = profile->events.count;
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        amount_add(&walk->below[sample->frame * events + sample->event], sample->amount);
    }
    uint32_t first_root = NO_ID;
    memset(walk->first_child, 0xff, profile->frames.count * sizeof *walk->first_child);
    for (size_t id = profile->frames.count; id-- > 0;) {
        const uint32_t parent = profile->frames.items[id].parent;
        uint32_t *first = parent == NO_ID ? &first_root : &walk->first_child[parent];
        walk->next_sibling[id] = *first;
        *first = (uint32_t)id;
        for (size_t event = 0; parent != NO_ID && event < events; event++)
            amount_add(&walk->below[parent * events + event], walk->below[id * events + event]);
    }
    return first_root;
}

static void add_totals(struct profile *profile)
{
    const struct walk walk = {
        .profile = profile,
        .below = allocate(profile->frames.count * profile->events.count, sizeof(struct amount)),
        .first_child = allocate(profile->frames.count, sizeof(uint32_t)),
        .next_sibling = allocate(profile->frames.count, sizeof(uint32_t)),
        .function_depth = allocate(profile->functions.count, sizeof(uint32_t)),
        .arc_depth = allocate(profile->arcs.count, sizeof(uint32_t)),
        .site_depth = allocate(profile->sites.count, sizeof(uint32_t)),
    };
    for (uint32_t id = link_frames(&walk); id != NO_ID;) {
        enter(&walk, id);
        uint32_t next = walk.first_child[id];
        for (; next == NO_ID && id != NO_ID; id = profile->frames.items[id].parent) {
            leave(&walk, id);
            next = walk.next_sibling[id];
        }
        id = next;
    }
    free(walk.below);
    free(walk.first_child);
    free(walk.next_sibling);
    free(walk.function_depth);
    free(walk.arc_depth);
    free(walk.site_depth);
}

static void add_measure(struct profile *profile, struct measure *sum, struct measure more)
{
    for (size_t event = 0; more.row && event < profile->events.count; event++)
        measure_add(profile, sum, event, profile_amount(profile, more, event));
}

static void add_node_totals(struct profile *profile)
{
    struct node *nodes = profile->nodes.items;
    for (size_t id = profile->nodes.count; id-- > 0;) {
        add_measure(profile, &nodes[id].total, nodes[id].self);
        if (nodes[id].parent != NO_ID)
            add_measure(profile, &nodes[nodes[id].parent].total, nodes[id].total);
    }
}

struct sized_node {
    int64_t size;
    uint32_t id;
};

static int compare_smallest_first(const void *left, const void *right)
{
    const struct sized_node *a = left, *b = right;
    return a->size != b->size ? COMPARE(a->size, b->size) : COMPARE(b->id, a->id);
}

static void link_nodes(struct profile *profile)
{
    ARRAY(struct sized_node) order = {0};
    for (uint32_t id = 0; id < profile->nodes.count; id++)
        array_push(
            &order,
            (struct sized_node){
                (int64_t)profile_amount(profile, profile->nodes.items[id].total, 0).value, id});
    array_sort(&order, compare_smallest_first);
    profile->first_root = NO_ID;
    for (size_t i = 0; i < order.count; i++) {
        struct node *node = &profile->nodes.items[order.items[i].id];
        uint32_t *first = node->parent == NO_ID ? &profile->first_root
                                                : &profile->nodes.items[node->parent].first_child;
        node->next_sibling = *first;
        *first = order.items[i].id;
    }
    array_free(&order);
}

void sum_samples(struct builder *builder)
{
    struct profile *profile = builder->profile;
    for (size_t i = 0; i < builder->overheads.count; i++) {
        const struct sample *sample = &builder->overheads.items[i];
        if (sample->thread != NO_ID)
            measure_add(profile, &profile->threads.items[sample->thread].overhead, sample->event,
                        sample->amount);
    }
    add_nodes(profile);
    add_selves(profile);
    add_totals(profile);
    add_node_totals(profile);
    link_nodes(profile);
}
