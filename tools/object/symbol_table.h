/* symbol_table.h: a file's functions, gathered from its symbol tables and its PLT. */
#pragma once
#include "base/string_pool.h"
#include "object/object.h"
#include "object/range_index.h"

enum weak_symbols { WEAK_READ, WEAK_IGNORED };

struct symbol_table {
    ARRAY(struct symbol) symbols;
    struct range_index by_address;
    ARRAY(struct alias) aliases;  /* Every name, by address and then from best to worst. */
    struct string_pool own_names; /* Those that are not in a mapped file as they stand. */
    size_t name_budget; /* Bytes of names left to accept: corrupt symbols can share a huge one. */

    /* Built by the first search by name. */
    struct string_pool names;
    ARRAY(uint32_t) alias_of_name;
};

/* `debug` is the separate debug file, or an empty one. */
void symbol_table_read(struct symbol_table *table, const struct elf_file *elf,
                       const struct elf_file *debug, enum weak_symbols weak);
const struct symbol *symbol_table_at(const struct symbol_table *table, uint64_t address);
const struct symbol *symbol_table_named(struct symbol_table *table, const char *name);
void symbol_table_folded_names(const struct symbol_table *table, uint64_t address,
                               struct name_list *names);
void symbol_table_free(struct symbol_table *table);
