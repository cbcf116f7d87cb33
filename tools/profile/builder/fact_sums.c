/* fact_sums.c: sums rows of any kind of fact, as facts.c describes them. */
#include "profile/builder/builder_state.h"

/* Makes the row the builder's own. False if it lacks something that it must refer to. */
static bool adopt(struct builder *builder, const struct fact_type *type, struct fact *row)
{
    for (const struct fact_field *field = type->fields; field->role; field++) {
        if (field->role == FIELD_TEXT)
            fact_set_text(row, field, builder_text(builder, fact_text(row, field)));
        if (field->role == FIELD_OWNER && !builder->options->threads_apart)
            fact_set(row, field, NO_ID);
        if (field_is_id(field) && !field->is_optional && fact_get(row, field) == NO_ID)
            return false;
    }
    return true;
}

/* Each field in turn leads from one number to the next, so the last stands for them all. */
static uint32_t key_of(struct builder *builder, const struct fact_type *type,
                       const struct fact *row)
{
    uint32_t key = NO_ID;
    for (const struct fact_field *field = type->fields; field->role; field++) {
        if (field->role >= FIELD_SUM)
            continue;
        const uint64_t value =
            field->role == FIELD_TEXT ? (uintptr_t)fact_text(row, field) : fact_get(row, field);
        key = map_intern(&builder->fact_keys, value, key, (uint32_t)builder->fact_keys.count);
    }
    return key;
}

static void combine(const struct fact_type *type, struct fact *sum, const struct fact *row)
{
    for (const struct fact_field *field = type->fields; field->role; field++) {
        if (field->role < FIELD_SUM)
            continue;
        const uint64_t old = fact_get(sum, field), more = fact_get(row, field);
        if (field->role == FIELD_SUM)
            fact_set(sum, field, old + more);
        else if (field->role == FIELD_MIN ? more < old : more > old)
            fact_set(sum, field, more);
    }
}

void builder_fact(struct builder *builder, enum fact_kind kind, const void *row)
{
    const struct fact_type *type = &fact_types[kind];
    struct profile *profile = builder->profile;
    struct fact added = {0};
    memcpy(&added, row, type->row_size);
    if (!adopt(builder, type, &added))
        return;
    struct fact_rows rows = fact_rows(profile, kind);
    uint32_t id = (uint32_t)rows.count;
    if (!type->is_log)
        id = map_intern(&builder->fact_ids, key_of(builder, type, &added), kind, id);
    if (id == rows.count) {
        rows.items = array_grow(rows.items, &rows.capacity, ++rows.count, type->row_size);
        fact_set_rows(profile, kind, rows);
    } else {
        const struct fact old = fact_at(profile, kind, id);
        combine(type, &added, &old);
    }
    fact_store(profile, kind, id, &added);
}

void builder_block(struct builder *builder, const struct block *block)
{
    struct block owned = *block;
    owned.thread = builder->thread;
    builder_fact(builder, FACT_BLOCK, &owned);
}

enum row_state { ROW_SOUND, ROW_EMPTY, ROW_NEGATIVE };

static enum row_state state_of(const struct fact_type *type, const struct fact *row)
{
    bool has_sums = false;
    uint64_t bits = 0;
    for (const struct fact_field *field = type->fields; field->role; field++) {
        has_sums |= field->role == FIELD_SUM;
        bits |= field->role == FIELD_SUM ? fact_get(row, field) : 0;
    }
    return bits > INT64_MAX ? ROW_NEGATIVE : has_sums && !bits ? ROW_EMPTY : ROW_SOUND;
}

bool settle_facts(struct profile *profile)
{
    for (enum fact_kind kind = 0; kind < FACT_KINDS; kind++) {
        struct fact_rows rows = fact_rows(profile, kind);
        size_t kept = 0;
        for (size_t i = 0; i < rows.count; i++) {
            const struct fact row = fact_at(profile, kind, i);
            const enum row_state state = state_of(&fact_types[kind], &row);
            if (state == ROW_NEGATIVE && !fact_types[kind].may_shrink)
                return false;
            if (state == ROW_SOUND)
                fact_store(profile, kind, kept++, &row);
        }
        rows.count = kept;
        fact_set_rows(profile, kind, rows);
    }
    return true;
}
