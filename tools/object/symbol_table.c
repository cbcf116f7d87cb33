#include "object/symbol_table.h"

#include "base/path.h"
#include "object/names.h"
#include "object/plt.h"

#include <elf.h>
#include <string.h>

/* What makes a name a worse choice than another for the same code, weightiest first. */
enum demerit {
    DEMERIT_CANONICAL = 1 << 7, /* An import's address: it says nothing of the stub's size. */
    DEMERIT_IFUNC = 1 << 6,     /* The code is the resolver, not the function of that name. */
    DEMERIT_LOCAL = 1 << 5,
    DEMERIT_OLD_VERSION = 1 << 4,
    DEMERIT_UNDERSCORE = 1 << 1, /* For each, up to MAX_UNDERSCORES. */
    DEMERIT_WEAK = 1 << 0,
};

enum {
    MAX_UNDERSCORES = 3,
    MAX_IFUNC_NAMES = 8,
    VERSION_HIDDEN = 0x8000,
    NAME_BYTES_PER_FILE_BYTE = 16
};

struct alias {
    struct symbol symbol;
    uint32_t demerits, length;
};

static void add_alias(struct symbol_table *table, struct symbol symbol, uint32_t demerits)
{
    size_t length = symbol.name ? strnlen(symbol.name, table->name_budget) : 0;
    table->name_budget -= length;
    if (!length || !table->name_budget || symbol.size > UINT64_MAX - symbol.address)
        return;
    const char *version = strchr(symbol.name + 1, '@');
    if (version) {
        length = (size_t)(version - symbol.name);
        const uint32_t id = string_id(&table->own_names, symbol.name, length);
        symbol.name = table->own_names.texts.items[id];
        demerits |= version[1] == '@' ? 0 : DEMERIT_OLD_VERSION;
    }
    const size_t underscores = strncmp(symbol.name, "_Z", 2) ? strspn(symbol.name, "_") : 0;
    demerits += DEMERIT_UNDERSCORE *
                (uint32_t)(underscores < MAX_UNDERSCORES ? underscores : MAX_UNDERSCORES);
    array_push(&table->aliases, (struct alias){symbol, demerits, (uint32_t)length});
}

/* NULL for what link-time optimisation and partial links leave in place of a source file. */
static const char *source_file_name(const char *path)
{
    enum { LONGEST_PATH = 4096 };
    const size_t length = path ? strnlen(path, LONGEST_PATH) : 0;
    if (length < 2 || length == LONGEST_PATH || path[0] == '<' || !strcmp(path + length - 2, ".o"))
        return NULL;
    return last_component(path);
}

static bool is_code(const struct elf_file *elf, const Elf64_Sym *raw)
{
    const int type = ELF64_ST_TYPE(raw->st_info);
    if (type == STT_FUNC || type == STT_GNU_IFUNC)
        return true;
    /* Assembly often gives a size but no type. */
    return type == STT_NOTYPE && raw->st_size && raw->st_shndx < elf->sections.count &&
           elf->sections.items[raw->st_shndx].flags & SHF_EXECINSTR;
}

static void read_symbols(struct symbol_table *table, const struct elf_file *elf, uint32_t type,
                         enum weak_symbols weak)
{
    const struct elf_section *section = elf_section_of_type(elf, type);
    if (!section)
        return;
    const struct elf_section *versions =
        type == SHT_DYNSYM ? elf_section_of_type(elf, SHT_GNU_versym) : NULL;
    const struct bytes names = elf_linked_contents(elf, section);
    const char *file = NULL;
    Elf64_Sym raw;
    for (size_t i = 0; bytes_item(section->contents, i, &raw, sizeof raw); i++) {
        const char *name = string_at(names, raw.st_name);
        if (ELF64_ST_TYPE(raw.st_info) == STT_FILE)
            file = source_file_name(name);
        if (!is_code(elf, &raw) || !raw.st_value ||
            (weak == WEAK_IGNORED && ELF64_ST_BIND(raw.st_info) == STB_WEAK))
            continue;
        struct symbol symbol = {.address = raw.st_value, .size = raw.st_size, .name = name};
        if (raw.st_shndx == SHN_UNDEF) {
            symbol.plt = true;
            symbol.size = 1;
            add_alias(table, symbol, DEMERIT_CANONICAL);
            continue;
        }
        symbol.local = ELF64_ST_BIND(raw.st_info) == STB_LOCAL;
        if (symbol.local && ELF64_ST_VISIBILITY(raw.st_other) == STV_DEFAULT)
            symbol.file = file;
        uint16_t version = 0;
        if (versions)
            bytes_item(versions->contents, i, &version, sizeof version);
        add_alias(table, symbol,
                  (ELF64_ST_TYPE(raw.st_info) == STT_GNU_IFUNC ? DEMERIT_IFUNC : 0U) |
                      (symbol.local ? DEMERIT_LOCAL : 0U) |
                      (version & VERSION_HIDDEN ? DEMERIT_OLD_VERSION : 0U) |
                      (ELF64_ST_BIND(raw.st_info) == STB_WEAK ? DEMERIT_WEAK : 0U));
    }
}

static int compare_merit(const struct alias *a, const struct alias *b)
{
    if (a->demerits != b->demerits)
        return COMPARE(a->demerits, b->demerits);
    return a->length != b->length ? COMPARE(a->length, b->length)
                                  : strcmp(a->symbol.name, b->symbol.name);
}

static int compare_aliases(const void *left, const void *right)
{
    const struct alias *a = left, *b = right;
    return a->symbol.address != b->symbol.address ? COMPARE(a->symbol.address, b->symbol.address)
                                                  : compare_merit(a, b);
}

static void read_stubs(struct symbol_table *table, const struct elf_file *elf)
{
    struct map ifuncs = {0};
    for (size_t i = 0; i < table->aliases.count; i++) {
        const struct alias *alias = &table->aliases.items[i];
        if (alias->demerits & DEMERIT_IFUNC)
            for (uint32_t nth = 0; nth < MAX_IFUNC_NAMES; nth++)
                if (map_intern(&ifuncs, alias->symbol.address, nth, (uint32_t)i) == i)
                    break;
    }
    struct plt_stubs stubs = find_plt_stubs(elf);
    for (size_t i = 0; i < stubs.list.count; i++) {
        const struct plt_stub *stub = &stubs.list.items[i];
        struct symbol symbol = {stub->address, stub->size, stub->import, .plt = true};
        add_alias(table, symbol, 0);
        /* Each of an ifunc's names competes for the stub too. */
        for (uint32_t nth = 0, id; (id = map_get(&ifuncs, stub->resolver, nth)) != NO_ID; nth++) {
            symbol.name = table->aliases.items[id].symbol.name;
            add_alias(table, symbol,
                      table->aliases.items[id].demerits & (DEMERIT_LOCAL | DEMERIT_WEAK));
        }
    }
    array_free(&stubs.list);
    map_free(&ifuncs);
}

static void choose_aliases(struct symbol_table *table)
{
    array_sort(&table->aliases, compare_aliases);
    const struct alias *aliases = table->aliases.items;
    for (size_t i = 0; i < table->aliases.count;) {
        struct symbol best = aliases[i].symbol;
        for (; i < table->aliases.count && aliases[i].symbol.address == best.address; i++)
            if (aliases[i].symbol.size > best.size)
                best.size = aliases[i].symbol.size;
        if (!best.size)
            continue;
        range_index_add(&table->by_address, best.address, best.address + best.size,
                        (uint32_t)table->symbols.count);
        array_push(&table->symbols, best);
    }
    range_index_finish(&table->by_address);
}

void symbol_table_read(struct symbol_table *table, const struct elf_file *elf,
                       const struct elf_file *debug, enum weak_symbols weak)
{
    *table = (struct symbol_table){
        .name_budget = (elf->image.size + debug->image.size) * NAME_BYTES_PER_FILE_BYTE,
    };
    read_symbols(table, elf_section_of_type(debug, SHT_SYMTAB) ? debug : elf, SHT_SYMTAB, weak);
    read_symbols(table, elf, SHT_DYNSYM, weak);
    read_stubs(table, elf);
    choose_aliases(table);
}

const struct symbol *symbol_table_at(const struct symbol_table *table, uint64_t address)
{
    const uint32_t index = range_index_find(&table->by_address, address);
    return index == NO_ID ? NULL : &table->symbols.items[index];
}

/* In C a weak or reserved name, as index is to strchr, is an alias on purpose. */
static bool is_own_function(const struct alias *alias)
{
    if (!alias->symbol.size || alias->symbol.plt ||
        alias->demerits & (DEMERIT_IFUNC | DEMERIT_OLD_VERSION))
        return false;
    return is_mangled_symbol(alias->symbol.name) ||
           (alias->symbol.name[0] != '_' && !(alias->demerits & DEMERIT_WEAK));
}

void symbol_table_folded_names(const struct symbol_table *table, uint64_t address,
                               struct name_list *names)
{
    const struct alias *aliases = table->aliases.items;
    size_t low = 0;
    for (size_t high = table->aliases.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (aliases[middle].symbol.address < address)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < table->aliases.count && aliases[low].symbol.address == address; low++)
        if (is_own_function(&aliases[low]))
            array_push(names, aliases[low].symbol.name);
}

static void index_names(struct symbol_table *table)
{
    for (size_t i = 0; i < table->aliases.count; i++) {
        const struct alias *alias = &table->aliases.items[i];
        if (alias->symbol.plt)
            continue;
        const uint32_t id = string_id(&table->names, alias->symbol.name, alias->length);
        if (id == table->alias_of_name.count)
            array_push(&table->alias_of_name, (uint32_t)i);
        else if (compare_merit(alias, &table->aliases.items[table->alias_of_name.items[id]]) < 0)
            table->alias_of_name.items[id] = (uint32_t)i;
    }
}

const struct symbol *symbol_table_named(struct symbol_table *table, const char *name)
{
    if (!table->names.texts.count)
        index_names(table);
    const uint32_t id = string_id(&table->names, name, strlen(name));
    if (id >= table->alias_of_name.count)
        return NULL;
    const uint64_t address = table->aliases.items[table->alias_of_name.items[id]].symbol.address;
    const struct symbol *symbol = symbol_table_at(table, address);
    return symbol && symbol->address == address ? symbol : NULL;
}

void symbol_table_free(struct symbol_table *table)
{
    array_free(&table->symbols);
    range_index_free(&table->by_address);
    array_free(&table->aliases);
    string_pool_free(&table->own_names);
    string_pool_free(&table->names);
    array_free(&table->alias_of_name);
}
