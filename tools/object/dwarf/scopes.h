/* scopes.h: a unit's functions, and the copies of other functions that were inlined into them. */
#pragma once
#include "base/string_pool.h"
#include "object/dwarf/unit.h"
#include "object/object.h"
#include "object/range_index.h"

struct scope {
    uint64_t entry; /* Its offset in .debug_info. */
    uint32_t host;  /* The scope it was inlined into; NO_ID for a machine function. */
    uint32_t call_file, call_line;
    uint32_t function; /* Indexes `functions`; NO_ID until asked for. */
};

struct scope_tree {
    ARRAY(struct scope) scopes;
    struct range_index by_address; /* Gives the innermost scope. */
    struct range_index entries;    /* The ranges of machine functions, sorted by start. */
    ARRAY(struct source_function) functions;
};

const struct scope_tree *unit_scopes(struct unit *unit);

/* Which source function a scope of the unit is a copy of. */
struct source_function scope_function(struct unit *unit, uint32_t scope, struct string_pool *paths);

void scope_tree_free(struct scope_tree *tree);
