#include "object/perf_map.h"

#include <ctype.h>
#include <string.h>

/* Takes a number and the spaces after it. */
static bool take_hex(const char **text, uint64_t *number)
{
    char *end;
    const bool is_number = isxdigit((uint8_t) * *text);
    *number = strtoull(*text, &end, 16);
    *text = end + strspn(end, " \t");
    return is_number && *text > end;
}

static bool parse_line(const char *line, struct string_pool *names, struct symbol *symbol)
{
    *symbol = (struct symbol){.verbatim = true};
    line += strspn(line, " \t");
    if (!take_hex(&line, &symbol->address) || !take_hex(&line, &symbol->size))
        return false;
    const size_t length = strcspn(line, "\r\n");
    const uint32_t id = string_id(names, line, length);
    symbol->name = names->texts.items[id];
    return length && symbol->size <= UINT64_MAX - symbol->address;
}

bool symbol_table_read_perf_map(struct symbol_table *table, FILE *map)
{
    *table = (struct symbol_table){0};
    ARRAY(struct symbol) lines = {0};
    char *line = NULL;
    size_t capacity = 0;
    for (struct symbol symbol; getline(&line, &capacity, map) > 0;)
        if (parse_line(line, &table->own_names, &symbol) && symbol.size) {
            range_index_add(&table->by_address, symbol.address, symbol.address + symbol.size,
                            (uint32_t)lines.count);
            array_push(&lines, symbol);
        }
    free(line);

    /* What is left of each line becomes a symbol, so that symbols do not overlap. */
    range_index_finish(&table->by_address);
    for (uint32_t i = 0; lines.items && i < table->by_address.ranges.count; i++) {
        struct address_range *range = &table->by_address.ranges.items[i];
        array_push(&table->symbols,
                   (struct symbol){range->start, range->end - range->start,
                                   lines.items[range->value].name, .verbatim = true});
        range->value = i;
    }
    bool hid_a_name = false;
    for (size_t i = 0; i < lines.count && !hid_a_name; i++) {
        const struct symbol *winner = symbol_table_at(table, lines.items[i].address);
        hid_a_name = winner && winner->name != lines.items[i].name;
    }
    array_free(&lines);
    return hid_a_name;
}
