/* facts.h: the profile's tables whose rows refer to other things, and that nothing refers to.
 *
 * Each kind of fact is described once, in facts.c, as a list of fields. Summing inputs, dropping
 * empty rows, the merged file, --since, --time-from and --thread all work from that description. */
#pragma once
#include "profile/profile.h"

#include <string.h>

enum fact_kind {
    FACT_BLOCK,
    FACT_CONTEXT,
    FACT_WAIT,
    FACT_POOLED_THREAD,
    FACT_SHORTFALL,
    FACT_MOMENT,
    FACT_LATENCY_CHOICE,
    FACT_LATENCY_SUM,
    FACT_LATENCY_BUCKET,
    FACT_SLOW_CALL,
    FACT_HEAP_LEVEL,
    FACT_KINDS,
};

/* Rows that are equal in every field before FIELD_SUM are one row. */
enum field_role {
    FIELD_END,
    FIELD_THREAD, /* These six are uint32_t ids. */
    FIELD_EVENT,
    FIELD_FUNCTION,
    FIELD_LOCATION,
    FIELD_FRAME,
    FIELD_OWNER, /* A thread that matters only to --thread: not stored, and NO_ID after loading. */
    FIELD_TEXT,  /* A const char *, which may be NULL. */
    FIELD_KEY,   /* This and the rest are uint64_t. */
    FIELD_SUM,   /* Added up; --since subtracts it. A row whose sums are all 0 is dropped. */
    FIELD_MIN,   /* --since leaves these two as they are. */
    FIELD_MAX,
};

enum { ID_ROLES = FIELD_OWNER + 1, FACT_FIELDS_MAX = 12 };

struct fact_field {
    enum field_role role;
    size_t offset;
    bool is_optional; /* An id that may be NO_ID. Otherwise such a row is ignored. */
};

struct fact_type {
    const char *name;       /* Of its records, for --dump. */
    size_t array, row_size; /* The table's offset in struct profile, and the size of its rows. */
    uint32_t merged_tag;    /* 0 if merged files do not store it. */
    bool is_sampled;        /* --time-from takes it from the timed run, not the counted one. */
    bool may_shrink; /* A snapshot may hold more of it: --since then drops the row, not fails. */
    bool is_log; /* Its rows hardly ever repeat, so they are kept as they come, with no index. */
    /* In the order of a merged file's item, where an id or a text takes 4 bytes, and a number 8. */
    struct fact_field fields[FACT_FIELDS_MAX + 1];
};

extern const struct fact_type fact_types[FACT_KINDS];

/* Room for a row of any kind. */
struct fact {
    uint64_t words[FACT_FIELDS_MAX];
};

/* Any of the tables, laid out as ARRAY lays it out. */
struct fact_rows {
    uint8_t *items;
    size_t count, capacity;
};

struct fact_rows fact_rows(const struct profile *profile, enum fact_kind kind);
void fact_set_rows(struct profile *profile, enum fact_kind kind, struct fact_rows rows);

/* Copies a row out of its table, or into it. */
struct fact fact_at(const struct profile *profile, enum fact_kind kind, size_t index);
void fact_store(struct profile *profile, enum fact_kind kind, size_t index, const struct fact *row);

static inline bool field_is_id(const struct fact_field *field)
{
    return field->role <= FIELD_OWNER;
}

static inline uint32_t field_stored_size(const struct fact_field *field)
{
    return field->role == FIELD_OWNER ? 0 : field->role < FIELD_KEY ? 4 : 8;
}

/* Of a merged file's item, with its padding. */
uint32_t fact_stored_size(const struct fact_type *type);

/* An id or a number. */
uint64_t fact_get(const struct fact *row, const struct fact_field *field);
void fact_set(struct fact *row, const struct fact_field *field, uint64_t value);

const char *fact_text(const struct fact *row, const struct fact_field *field);
void fact_set_text(struct fact *row, const struct fact_field *field, const char *text);
