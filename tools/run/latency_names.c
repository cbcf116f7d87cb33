#include "run/latency_names.h"

#include "base/output.h"
#include "base/subprocess.h"
#include "object/names.h"
#include "object/symbol_table.h"

#include <ctype.h>
#include <fnmatch.h>

/* Linux refuses to start a program with a variable of 128 KB. */
enum { VARIABLE_BYTES_MAX = 120000 };

struct glob {
    char *text;
    bool matched_symbol; /* As the runtime will match it. */
    bool matched_name;
};

struct search {
    ARRAY(struct glob) globs;
    struct string_pool symbols; /* Those that were matched by name. */
};

/* A comma between brackets is part of a C++ name: f(int, int). */
static void split(struct search *search, const char *list)
{
    while (*(list += strspn(list, ", \t\r\n"))) {
        size_t length = 0, depth = 0;
        for (; list[length] && (depth || list[length] != ','); length++) {
            const char *operator_at = strstr(list, "operator");
            const bool is_operator =
                operator_at && list + length >= operator_at &&
                !memchr(operator_at, '(', (size_t)(list + length - operator_at));
            if (list[length] == '(' || (list[length] == '<' && !is_operator))
                depth++;
            else if (depth && (list[length] == ')' || (list[length] == '>' && !is_operator)))
                depth--;
        }
        size_t kept = length;
        while (isspace((unsigned char)list[kept - 1]))
            kept--;
        array_push(&search->globs, (struct glob){.text = format_string("%.*s", (int)kept, list)});
        list += length;
    }
}

/* As --function does. */
static bool name_is_wanted(const char *glob, const char *name)
{
    char *bare = name_without_arguments(name);
    const bool matches =
        !fnmatch(glob, name, 0) || !fnmatch(glob, bare, 0) || name_matches(name, glob);
    free(bare);
    return matches;
}

static void consider(struct search *search, const char *symbol)
{
    char *whole = strip_clone_suffixes(symbol, PARTS_FOLDED), *name = NULL;
    for (size_t i = 0; i < search->globs.count; i++) {
        struct glob *glob = &search->globs.items[i];
        if (!fnmatch(glob->text, whole, 0)) {
            glob->matched_symbol = true;
        } else if (is_mangled_symbol(whole)) {
            name = name ? name : demangle(whole);
            if (!name_is_wanted(glob->text, name))
                continue;
            glob->matched_name = true;
            string_intern(&search->symbols, whole);
        }
    }
    free(name);
    free(whole);
}

static void search_file(struct search *search, const struct elf_file *elf)
{
    struct symbol_table table;
    symbol_table_read(&table, elf, &(struct elf_file){0}, WEAK_READ);
    for (size_t i = 0; i < table.symbols.count; i++)
        if (!table.symbols.items[i].plt)
            consider(search, table.symbols.items[i].name);
    symbol_table_free(&table);
}

/* The loader lists them as "name => path (address)", and runs none of their code. */
static void search_libraries(struct search *search, const char *loader, const char *program)
{
    struct subprocess child;
    if (!subprocess_start(&child, (const char *[]){loader, "--list", program, NULL},
                          ERRORS_DISCARDED))
        return;
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, child.output) > 0;) {
        char *path = strstr(line, " => "), *end = strrchr(line, '(');
        struct elf_file elf;
        struct error ignored;
        if (!path || !end || end <= path + strlen(" => "))
            continue;
        end[-1] = '\0';
        if (!elf_open(&elf, path + strlen(" => "), &ignored))
            continue;
        if (elf.supported)
            search_file(search, &elf);
        elf_close(&elf);
    }
    free(line);
    subprocess_finish(&child);
}

/* For a name that no file has yet, as in a plugin or behind a script: a glob for its symbols, such
 * as _ZN*2db5WriteE* for db::Write. Anything but a plain qualified name stays as it is. */
static void put_unseen(struct output *out, const char *glob)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:";
    if (!strstr(glob, "::") || glob[strspn(glob, letters)]) {
        for (; *glob; glob++)
            put_char(out, *glob == ',' ? '?' : *glob);
        return;
    }
    put_string(out, "_ZN*");
    while (*(glob += strspn(glob, ":"))) {
        const int length = (int)strcspn(glob, ":");
        put_format(out, "%d%.*s", length, length, glob);
        glob += length;
    }
    put_string(out, "[BEI]*");
}

static void put_list(struct output *out, const struct search *search)
{
    for (size_t i = 0; i < search->globs.count; i++) {
        const struct glob *glob = &search->globs.items[i];
        if (glob->matched_name && !glob->matched_symbol)
            continue;
        put_string(out, out->size ? "," : "");
        put_unseen(out, glob->text);
    }
    for (size_t i = 0; i < search->symbols.texts.count; i++)
        put_format(out, "%s%s", out->size ? "," : "", search->symbols.texts.items[i]);
}

bool mangle_latency_names(const char *program, struct error *error)
{
    const char *list = getenv("CPROF_LATENCY");
    if (!list)
        return true;
    struct search search = {0};
    split(&search, list);
    struct elf_file elf;
    struct error ignored;
    if (search.globs.count && elf_open(&elf, program, &ignored)) {
        if (elf.supported)
            search_file(&search, &elf);
        if (elf.supported && elf.interpreter)
            search_libraries(&search, elf.interpreter, program);
        elf_close(&elf);
    }
    struct output mangled = {0};
    put_list(&mangled, &search);
    const bool fits = mangled.size <= VARIABLE_BYTES_MAX;
    if (fits)
        setenv("CPROF_LATENCY", output_text(&mangled), true);
    else
        fail(error, "--latency matches %zu C++ functions, too many to name; narrow the globs",
             search.symbols.texts.count);
    for (size_t i = 0; i < search.globs.count; i++)
        free(search.globs.items[i].text);
    array_free(&search.globs);
    string_pool_free(&search.symbols);
    output_free(&mangled);
    return fits;
}
