/* unused.c: drops what nothing happened to. Looking an address up makes a function, and
 * subtracting a snapshot leaves zeros. */
#include "profile/builder/builder_state.h"

/* For each table: first 1 for the rows in use, then their new ids, with NO_ID for the rest. */
struct new_ids {
    uint32_t *functions, *arcs, *sites, *frames;
};

static void mark(uint32_t *marks, uint32_t id)
{
    if (id != NO_ID)
        marks[id] = 1;
}

static uint32_t renamed(const uint32_t *ids, uint32_t id)
{
    return id == NO_ID ? NO_ID : ids[id];
}

/* The table that a fact's field refers to, if it is one that loses rows. */
static uint32_t *ids_of(const struct new_ids *ids, const struct fact_field *field)
{
    return field->role == FIELD_FUNCTION ? ids->functions
           : field->role == FIELD_FRAME  ? ids->frames
                                         : NULL;
}

static void mark_facts(const struct profile *profile, enum fact_kind kind,
                       const struct new_ids *used)
{
    for (size_t i = 0; i < fact_rows(profile, kind).count; i++) {
        const struct fact row = fact_at(profile, kind, i);
        for (const struct fact_field *field = fact_types[kind].fields; field->role; field++)
            if (ids_of(used, field))
                mark(ids_of(used, field), (uint32_t)fact_get(&row, field));
    }
}

static void mark_used(const struct builder *builder, const struct new_ids *used)
{
    const struct profile *profile = builder->profile;
    for (enum fact_kind kind = 0; kind < FACT_KINDS; kind++)
        mark_facts(profile, kind, used);
    for (size_t i = 0; i < profile->samples.count; i++)
        mark(used->frames, profile->samples.items[i].frame);
    for (size_t id = profile->frames.count; id-- > 0;) {
        if (!used->frames[id])
            continue;
        mark(used->frames, profile->frames.items[id].parent);
        mark(used->sites, profile->frames.items[id].site);
        mark(used->sites, profile->frames.items[id].counted_site);
        mark(used->functions, profile->frames.items[id].function);
    }
    for (size_t id = 0; id < profile->sites.count; id++) {
        const struct site *site = &profile->sites.items[id];
        const struct arc *arc = &profile->arcs.items[site->arc];
        /* A call that was open all along has call_seqs but no calls. */
        used->sites[id] |= site->calls || (!arc->calls && arc->call_seqs &&
                                           builder->arcs.items[site->arc].first_site == id);
        if (!used->sites[id])
            continue;
        mark(used->arcs, site->arc);
        mark(used->functions, arc->caller);
        mark(used->functions, arc->callee);
    }
    for (size_t id = 0; id < profile->functions.count; id++)
        used->functions[id] |=
            builder->functions.items[id].is_wanted || profile->functions.items[id].call_seqs;
}

static size_t number_marked(uint32_t *ids, size_t count)
{
    uint32_t next = 0;
    for (size_t id = 0; id < count; id++)
        ids[id] = ids[id] ? next++ : NO_ID;
    return next;
}

static void compact_functions(struct builder *builder, uint32_t *ids)
{
    struct profile *profile = builder->profile;
    const size_t kept = number_marked(ids, profile->functions.count);
    for (size_t id = 0; id < profile->functions.count; id++) {
        if (ids[id] == NO_ID)
            continue;
        profile->functions.items[ids[id]] = profile->functions.items[id];
        builder->functions.items[ids[id]] = builder->functions.items[id];
    }
    profile->functions.count = builder->functions.count = kept;
}

static void compact_graph(struct profile *profile, const struct new_ids *ids)
{
    const size_t arcs = number_marked(ids->arcs, profile->arcs.count);
    for (size_t id = 0; id < profile->arcs.count; id++) {
        struct arc arc = profile->arcs.items[id];
        arc.caller = renamed(ids->functions, arc.caller);
        arc.callee = ids->functions[arc.callee];
        if (ids->arcs[id] != NO_ID)
            profile->arcs.items[ids->arcs[id]] = arc;
    }
    profile->arcs.count = arcs;
    const size_t sites = number_marked(ids->sites, profile->sites.count);
    for (size_t id = 0; id < profile->sites.count; id++) {
        struct site site = profile->sites.items[id];
        site.arc = ids->arcs[site.arc];
        if (ids->sites[id] != NO_ID)
            profile->sites.items[ids->sites[id]] = site;
    }
    profile->sites.count = sites;
}

static void compact_stacks(struct profile *profile, const struct new_ids *ids)
{
    const size_t frames = number_marked(ids->frames, profile->frames.count);
    for (size_t id = 0; id < profile->frames.count; id++) {
        const struct frame frame = profile->frames.items[id];
        if (ids->frames[id] != NO_ID)
            profile->frames.items[ids->frames[id]] = (struct frame){
                renamed(ids->frames, frame.parent), ids->functions[frame.function],
                renamed(ids->sites, frame.site), NO_ID, renamed(ids->sites, frame.counted_site)};
    }
    profile->frames.count = frames;
    for (size_t i = 0; i < profile->samples.count; i++)
        profile->samples.items[i].frame = renamed(ids->frames, profile->samples.items[i].frame);
}

static void rename_in_facts(struct profile *profile, enum fact_kind kind, const struct new_ids *ids)
{
    for (size_t i = 0; i < fact_rows(profile, kind).count; i++) {
        struct fact row = fact_at(profile, kind, i);
        for (const struct fact_field *field = fact_types[kind].fields; field->role; field++)
            if (ids_of(ids, field))
                fact_set(&row, field, renamed(ids_of(ids, field), (uint32_t)fact_get(&row, field)));
        fact_store(profile, kind, i, &row);
    }
}

/* A part may hold call_seqs of its arc while its own site is unused. */
static void compact_thread_calls(struct profile *profile, const struct new_ids *ids)
{
    uint32_t *any_site = allocate(profile->arcs.count, sizeof *any_site);
    for (uint32_t id = 0; id < profile->sites.count; id++)
        any_site[profile->sites.items[id].arc] = id;
    size_t kept = 0;
    for (size_t i = 0; i < profile->thread_calls.count; i++) {
        struct thread_calls part = profile->thread_calls.items[i];
        part.arc = ids->arcs[part.arc];
        if (part.arc == NO_ID)
            continue;
        part.site = ids->sites[part.site] == NO_ID ? any_site[part.arc] : ids->sites[part.site];
        profile->thread_calls.items[kept++] = part;
    }
    profile->thread_calls.count = kept;
    free(any_site);
}

void drop_unused(struct builder *builder)
{
    struct profile *profile = builder->profile;
    const struct new_ids ids = {allocate(profile->functions.count, sizeof(uint32_t)),
                                allocate(profile->arcs.count, sizeof(uint32_t)),
                                allocate(profile->sites.count, sizeof(uint32_t)),
                                allocate(profile->frames.count, sizeof(uint32_t))};
    mark_used(builder, &ids);
    compact_functions(builder, ids.functions);
    compact_graph(profile, &ids);
    compact_stacks(profile, &ids);
    compact_thread_calls(profile, &ids);
    for (enum fact_kind kind = 0; kind < FACT_KINDS; kind++)
        rename_in_facts(profile, kind, &ids);
    free(ids.functions);
    free(ids.arcs);
    free(ids.sites);
    free(ids.frames);
}
