/* Headers, symbols, PLT stubs and names, from any bytes. */
#include "fuzz.h"
#include "object/machine_code.h"
#include "object/names.h"
#include "object/object.h"
#include "object/perf_map.h"

#include <string.h>

enum { MAX_NAMES = 64 };

static void check_names(struct symbol_list symbols)
{
    const char *names[MAX_NAMES];
    const size_t count = symbols.count < MAX_NAMES ? symbols.count : MAX_NAMES;
    for (size_t i = 0; i < count; i++) {
        names[i] = symbols.items[i].name;
        free(strip_clone_suffixes(names[i], PARTS_KEPT));
        REQUIRE(name_matches(names[i], names[i]));
        name_matches(names[i], names[0]);
    }
    char **shortened = shorten_names(names, count, 8);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            REQUIRE(!strcmp(names[i], names[j]) == !strcmp(shortened[i], shortened[j]));
    for (size_t i = 0; i < count; i++)
        free(shortened[i]);
    free((void *)shortened);
}

static void check_perf_map(const uint8_t *data, size_t size)
{
    FILE *map = size && !elf_has_magic(data, size) ? fmemopen((void *)data, size, "r") : NULL;
    if (!map)
        return;
    struct symbol_table table;
    symbol_table_read_perf_map(&table, map);
    for (size_t i = 0; i < table.symbols.count; i++)
        REQUIRE(symbol_table_at(&table, table.symbols.items[i].address) == &table.symbols.items[i]);
    symbol_table_free(&table);
    (void)fclose(map);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_perf_map(data, size);
    struct error error;
    struct object *object = object_from_bytes((struct bytes){data, size}, "input", &error);
    if (!object)
        return 0;
    const struct symbol_list symbols = object_symbols(object);
    for (size_t i = 0; i < symbols.count; i++) {
        const struct symbol *symbol = &symbols.items[i];
        REQUIRE(object_symbol_at(object, symbol->address) == symbol);
        REQUIRE(object_symbol_at(object, symbol->address + symbol->size) != symbol);
        object_symbol_named(object, symbol->name);
        const struct bytes code = elf_bytes_at(object_elf(object), symbol->address);
        REQUIRE(!code.size || (code.data >= data && code.data + code.size <= data + size));
        REQUIRE(decode_instruction(object_elf(object), symbol->address).size <= code.size);
    }
    check_names(symbols);
    elf_has_note(object_elf(object), "cprof");
    object_close(object);
    return 0;
}
