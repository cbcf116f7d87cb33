/* copy_figures.c: the parts of a copy that carry counts, samples and facts. */
#include "profile/transform/copy_stacks.h"

static uint64_t with_sign(const struct copy *copy, uint64_t value)
{
    return copy->negates ? 0 - value : value;
}

static struct amount amount_with_sign(const struct copy *copy, struct amount amount)
{
    return (struct amount){with_sign(copy, amount.value), with_sign(copy, amount.hits),
                           copy->negates ? -amount.variance : amount.variance};
}

static uint32_t location_in(const struct fact_type *type, const struct fact *row)
{
    for (const struct fact_field *field = type->fields; field->role; field++)
        if (field->role == FIELD_LOCATION)
            return (uint32_t)fact_get(row, field);
    return NO_ID;
}

/* False if the row refers to something that is left out. */
static bool translate_fact(const struct copy *copy, const struct fact_type *type, struct fact *row)
{
    const uint32_t *const ids[ID_ROLES] = {[FIELD_THREAD] = copy->threads,
                                           [FIELD_EVENT] = copy->events,
                                           [FIELD_FUNCTION] = copy->functions,
                                           [FIELD_LOCATION] = copy->locations,
                                           [FIELD_OWNER] = copy->threads};
    const uint32_t location = location_in(type, row);
    for (const struct fact_field *field = type->fields; field->role; field++) {
        if (field->role == FIELD_SUM)
            fact_set(row, field, with_sign(copy, fact_get(row, field)));
        if (!field_is_id(field) || fact_get(row, field) == NO_ID)
            continue;
        const uint32_t id = (uint32_t)fact_get(row, field);
        fact_set(row, field,
                 field->role == FIELD_FRAME ? copied_frame_at(copy, id, location)
                                            : ids[field->role][id]);
        if (fact_get(row, field) == NO_ID)
            return false;
    }
    return true;
}

static void copy_facts(const struct copy *copy, bool sampled)
{
    for (enum fact_kind kind = 0; kind < FACT_KINDS; kind++) {
        const struct fact_type *type = &fact_types[kind];
        for (size_t i = 0; type->is_sampled == sampled && i < fact_rows(copy->from, kind).count;
             i++) {
            struct fact row = fact_at(copy->from, kind, i);
            if (translate_fact(copy, type, &row))
                builder_fact(copy->builder, kind, &row);
        }
    }
}

static void add_calls(const struct copy *copy, uint32_t site, struct counts counts)
{
    const struct profile *from = copy->from;
    counts.calls = with_sign(copy, counts.calls);
    counts.pair_seqs = with_sign(copy, counts.pair_seqs);
    counts.callee_seqs = with_sign(copy, counts.callee_seqs);
    counts.is_indirect = from->arcs.items[from->sites.items[site].arc].is_indirect;
    builder_calls(copy->builder, copy->sites[site], counts);
}

static void copy_calls_by_thread(const struct copy *copy)
{
    for (size_t i = 0; i < copy->from->thread_calls.count; i++) {
        const struct thread_calls *part = &copy->from->thread_calls.items[i];
        if (copy->threads[part->thread] == NO_ID)
            continue;
        builder_count_for(copy->builder, copy->threads[part->thread]);
        add_calls(copy, part->site,
                  (struct counts){part->calls, part->has_stack, part->pair_seqs, part->callee_seqs,
                                  .first_seq = part->first_seq});
    }
}

/* Call_seqs are not known by site, so an arc's and a function's go in with their first. */
static void copy_calls_into(const struct copy *copy, const struct function *callee)
{
    const struct profile *from = copy->from;
    struct counts counts = {.callee_seqs = callee->call_seqs};
    for (size_t i = 0; i < callee->callers.count; i++) {
        const struct arc *arc = &from->arcs.items[profile_list(from, callee->callers, i)];
        counts.has_stack = arc->seqs_known;
        counts.pair_seqs = arc->call_seqs;
        counts.first_seq = arc->first_seq;
        for (size_t at = 0; arc->calls_known && at < arc->sites.count; at++) {
            const uint32_t site = profile_list(from, arc->sites, at);
            counts.calls = from->sites.items[site].calls;
            add_calls(copy, site, counts);
            counts.pair_seqs = counts.callee_seqs = 0;
        }
    }
}

void copy_counts(struct copy *copy)
{
    if (copy->from->summary.hooks & HOOKS_THAT_COUNT && !copy->from->summary.calls_known)
        builder_forget_calls(copy->builder);
    const struct profile *from = copy->from;
    builder_count_for(copy->builder, NO_ID);
    for (size_t id = 0; id < from->functions.count; id++) {
        if (from->functions.items[id].seqs_known)
            builder_hooked(copy->builder, copy->functions[id]);
        if (!from->thread_calls.count)
            copy_calls_into(copy, &from->functions.items[id]);
    }
    copy_calls_by_thread(copy);
    copy_facts(copy, false);
}

static void copy_sample(const struct copy *copy, const struct sample *from)
{
    const struct sample sample = {copy->threads[from->thread],
                                  copied_frame_at(copy, from->frame, from->location),
                                  copied(copy->locations, from->location),
                                  copy->events[from->event], amount_with_sign(copy, from->amount)};
    if (sample.thread != NO_ID)
        builder_sample(copy->builder, &sample);
    else if (!copy->negates)
        builder_left_out(copy->builder, sample.event, sample.amount);
}

void copy_samples(struct copy *copy)
{
    const struct profile *from = copy->from;
    for (size_t i = 0; i < from->samples.count; i++)
        copy_sample(copy, &from->samples.items[i]);
    for (size_t thread = 0; thread < from->threads.count; thread++)
        for (size_t event = 0; event < from->events.count; event++) {
            const struct amount amount = amount_with_sign(
                copy, profile_amount(from, from->threads.items[thread].overhead, event));
            if (copy->threads[thread] != NO_ID || !copy->negates)
                builder_overhead(copy->builder, copy->threads[thread], copy->events[event], amount);
        }
    copy_facts(copy, true);
}
