#include "profile/analysis/exclusion.h"

#include "base/escape.h"
#include "base/output.h"
#include "object/names.h"
#include "object/object.h"

#include <string.h>

struct word_list {
    ARRAY(char *) words;
};

static char *bare_name(const char *symbol)
{
    char *readable = demangle(symbol), *bare = name_without_arguments(readable);
    free(readable);
    return bare;
}

/* What gcc matches against: the qualified name, without return type or arguments. It spells
 * template arguments its own way, so they are dropped, and `last_scope` is set to what follows the
 * last of them: the longest end of the name that is sure to be the same in gcc's spelling. */
static char *plain_name(const char *name, size_t *last_scope)
{
    const size_t length = strlen(name);
    char *plain = allocate(length + 1, 1);
    size_t size = 0, depth = 0;
    *last_scope = 0;
    for (size_t i = 0; i < length; i++) {
        if (!depth && !strncmp(name + i, "operator", strlen("operator")) &&
            (!i || strchr(": ", name[i - 1]))) {
            memcpy(plain + size, name + i, length - i);
            break;
        }
        if (strchr("<([{", name[i])) {
            depth++;
        } else if (depth && strchr(">)]}", name[i])) {
            if (!--depth && i + 1 < length && name[i + 1] == ':')
                *last_scope = size + 2;
        } else if (!depth && name[i] == ' ') {
            size = *last_scope = 0; /* That was the return type. */
            memset(plain, 0, length);
        } else if (!depth) {
            plain[size++] = name[i];
        }
    }
    if (*last_scope > strlen(plain))
        *last_scope = 0;
    return plain;
}

static char *exclusion_word(const struct function *function)
{
    char *readable = bare_name(function->symbol);
    size_t last_scope = 0;
    char *plain = plain_name(readable, &last_scope);
    /* With its "::", Filter<T>::Key does not take along everything that mentions a FilterKey. */
    char *word = format_string("%s%s", last_scope ? "::" : "", plain + last_scope);
    free(plain);
    free(readable);
    return word;
}

static bool is_excluded(const struct word_list *list, const char *symbol)
{
    char *readable = bare_name(symbol);
    bool excluded = false;
    for (size_t i = 0; i < list->words.count && !excluded; i++)
        excluded = strstr(readable, list->words.items[i]) != NULL;
    free(readable);
    return excluded;
}

static void choose_words(struct word_list *list, struct overhead *overhead,
                         const struct profile *profile)
{
    for (size_t i = 0; i < overhead->causes.count; i++) {
        const struct function *function =
            &profile->functions.items[overhead->causes.items[i].function];
        char *word = function->has_symbol ? exclusion_word(function) : NULL;
        if (word && *word && strncmp(word, "_Z", 2) != 0 && !is_excluded(list, function->symbol))
            array_push(&list->words, word);
        else
            free(word);
    }
}

static char *flag_of(const struct word_list *list)
{
    struct output flag = {0}, quoted = {0};
    put_string(&flag, "-finstrument-functions-exclude-function-list=");
    for (size_t i = 0; i < list->words.count; i++) {
        put_string(&flag, i ? "," : "");
        for (const char *at = list->words.items[i]; *at; at++) {
            put_string(&flag, *at == ',' ? "\\" : "");
            put_char(&flag, *at);
        }
    }
    put_shell_word(&quoted, output_text(&flag));
    char *text = copy_string(output_text(&quoted));
    output_free(&flag);
    output_free(&quoted);
    return text;
}

static void find_taken_along(struct overhead *overhead, const struct profile *profile,
                             const struct word_list *list, struct string_pool *seen)
{
    bool *is_cause = allocate(profile->functions.count, sizeof *is_cause);
    for (size_t i = 0; i < overhead->causes.count; i++)
        is_cause[overhead->causes.items[i].function] = true;
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        string_intern(seen, function->symbol);
        if (is_cause[id] || !function->seqs_known || !is_excluded(list, function->symbol))
            continue;
        array_push(&overhead->taken_along, id);
        overhead->calls_removed += function->calls;
    }
    free(is_cause);
}

static void find_unseen(struct overhead *overhead, struct object *object,
                        const struct word_list *list, struct string_pool *seen)
{
    const struct symbol_list symbols = object_symbols(object);
    for (size_t i = 0; i < symbols.count; i++) {
        char *symbol = strip_clone_suffixes(symbols.items[i].name, PARTS_FOLDED);
        const size_t known = seen->texts.count;
        if (!symbols.items[i].plt && string_id(seen, symbol, strlen(symbol)) == known &&
            is_excluded(list, symbol))
            array_push(&overhead->taken_along_unseen, demangle(symbol));
        free(symbol);
    }
}

static void search_hooked_images(struct overhead *overhead, const struct profile *profile,
                                 const struct word_list *list, struct string_pool *seen)
{
    bool *searched = allocate(profile->images.count, sizeof *searched);
    for (size_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        if (!function->seqs_known || function->image == NO_ID || searched[function->image])
            continue;
        searched[function->image] = true;
        struct object *object = profile->images.items[function->image].object;
        if (object)
            find_unseen(overhead, object, list, seen);
    }
    free(searched);
}

void make_exclusion_list(struct overhead *overhead, const struct profile *profile)
{
    struct word_list list = {0};
    struct string_pool seen = {0};
    choose_words(&list, overhead, profile);
    if (list.words.count) {
        overhead->gcc_flag = flag_of(&list);
        find_taken_along(overhead, profile, &list, &seen);
        search_hooked_images(overhead, profile, &list, &seen);
    }
    for (size_t i = 0; i < list.words.count; i++)
        free(list.words.items[i]);
    free((void *)list.words.items);
    string_pool_free(&seen);
}
