/* C++ and Rust names that fit a table and still differ. */
#include "base/string_pool.h"
#include "object/name_tokens.h"
#include "object/names.h"

#define ELLIPSIS "..."

enum { DEEPEST_SHOWN = 4, LONGEST_HINT = 24 };

/* Only a template's name has a return type. It ends at the last space outside any bracket. */
static const char *skip_return_type(const char *name)
{
    const char *end = name + name_length_without_arguments(name), *start = name;
    if (end == name || end[-1] != '>')
        return name;
    int depth = 0;
    for (size_t length; name < end && !(depth == 0 && starts_with(name, "operator"));
         name += length) {
        length = token_length(name);
        depth += nesting_change(name, length);
        if (depth == 0 && *name == ' ' && !starts_with(name, " const::"))
            start = name + 1;
    }
    return start;
}

/* A new string with the spellings that programmers use in place of the compiler's. */
static char *abbreviate(const char *name)
{
    static const char *const spellings[][2] = {
        {"std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >",
         "std::string"},
        {"std::__1::basic_string<char, std::__1::char_traits<char>, std::__1::allocator<char> >",
         "std::string"},
        {"std::basic_ostream<char, std::char_traits<char> >", "std::ostream"},
        {"std::__cxx11::", "std::"},
        {"std::__1::", "std::"},
        {ANONYMOUS "::", ""},
        {"[abi:cxx11]", ""},
        {" >", ">"},
    };
    char *brief = copy_string(name), *out = brief;
    while (*name) {
        size_t i = 0;
        while (i < COUNT_OF(spellings) &&
               (*name != *spellings[i][0] || !starts_with(name, spellings[i][0])))
            i++;
        if (i == COUNT_OF(spellings)) {
            *out++ = *name++;
        } else {
            out = stpcpy(out, spellings[i][1]);
            name += strlen(spellings[i][0]);
        }
    }
    *out = '\0';
    return brief;
}

/* Copies the name with an ellipsis for each list nested deeper than its kind allows. */
static void elide(char *out, const char *name, int template_depth, int argument_depth)
{
    int depth = 0, hidden_from = 0;
    for (size_t length; *name; name += length) {
        length = token_length(name);
        const int change = nesting_change(name, length);
        if (change < 0 && depth == hidden_from)
            hidden_from = 0;
        depth += change;
        if (hidden_from)
            continue;
        out = mempcpy(out, name, length);
        if (change > 0 && depth > 0 && depth > (*name == '<' ? template_depth : argument_depth) &&
            name[1] != ')' && name[1] != '>' && !(depth == 1 && opens_declarator(name))) {
            out = stpcpy(out, ELLIPSIS);
            hidden_from = depth;
        }
    }
    *out = '\0';
}

/* Rust puts a method's type in brackets: <alloc::vec::Vec<T> as core::ops::Drop>::drop. */
static bool has_bracketed_type(const char *name)
{
    return name[0] == '<' || strstr(name, "::<");
}

/* A new string without the modules of whatever is in brackets: <Vec<T> as Drop>::drop. */
static char *without_inner_modules(const char *name)
{
    char *brief = copy_string(name), *out = brief;
    int depth = 0;
    for (size_t length; *name; name += length) {
        length = token_length(name);
        depth += nesting_change(name, length);
        if (depth > 0 && is_word_byte(*name) && starts_with(name + length, "::") &&
            is_word_byte(name[length + 2]))
            length += 2;
        else
            out = mempcpy(out, name, length);
    }
    *out = '\0';
    return brief;
}

static char *shorten(const char *name, size_t width)
{
    if (strlen(name) <= width || !strpbrk(name, "<("))
        return copy_string(name);
    char *unwrapped = unwrap_name(name);
    const bool is_rust = has_bracketed_type(name);
    char *brief = is_rust ? without_inner_modules(name) : abbreviate(skip_return_type(unwrapped));
    free(unwrapped);
    char *text = allocate(strlen(brief) + 1, sizeof ELLIPSIS);
    memcpy(text, brief, strlen(brief) + 1);
    for (int step = 2 * DEEPEST_SHOWN; step >= (is_rust ? 2 : 0) && strlen(text) > width; step--)
        elide(text, brief, step / 2, (step + 1) / 2);
    char *shortened = copy_string(text);
    free(text);
    free(brief);
    return shortened;
}

struct short_name {
    const char *whole;
    char *text;
    size_t position;
};

static int compare_short_names(const void *left, const void *right)
{
    const struct short_name *a = left, *b = right;
    const int order = strcmp(a->text, b->text);
    return order ? order : strcmp(a->whole, b->whole);
}

/* The first word in which `name` departs from `other`; NULL if none does. */
static const char *first_difference(const char *name, const char *other)
{
    size_t at = 0;
    while (name[at] && name[at] == other[at])
        at++;
    while (at && is_word_byte(name[at - 1]) && (is_word_byte(name[at]) || is_word_byte(other[at])))
        at--;
    while (name[at] && !is_word_byte(name[at]))
        at++;
    /* A scope says less than what is in it. */
    while (name[at] && starts_with(name + at + token_length(name + at), "::"))
        at += token_length(name + at) + 2;
    return name[at] ? name + at : NULL;
}

/* A new string that no other name has: the short text, a word that sets it apart from its namesake,
 * and if need be a number. `taken` holds the texts given out; `repeats` counts the tries at each.
 */
static char *distinguish(const struct short_name *name, const char *namesake,
                         struct string_pool *taken, struct map *repeats)
{
    const char *hint = namesake ? first_difference(name->whole, namesake) : NULL;
    const size_t length = hint ? token_length(hint) : 0;
    char *base = length && length <= LONGEST_HINT
                     ? format_string("%s [%.*s]", name->text, (int)length, hint)
                     : copy_string(name->text);
    size_t fresh = taken->texts.count;
    const uint32_t id = string_id(taken, base, strlen(base));
    if (id == fresh)
        return base;
    /* The numbers tried so far are consecutive, so the next can be found by bisection. */
    uint32_t number = 2;
    for (uint32_t stride = 1U << 30; stride; stride /= 2)
        if (map_get(repeats, id, number + stride - 1) != NO_ID)
            number += stride;
    for (;; number++) {
        map_intern(repeats, id, number, 0);
        char *numbered = format_string("%s #%u", base, number);
        fresh = taken->texts.count;
        if (string_id(taken, numbered, strlen(numbered)) == fresh) {
            free(base);
            return numbered;
        }
        free(numbered);
    }
}

char **shorten_names(const char *const *names, size_t count, size_t width)
{
    char **result = (char **)allocate(count, sizeof *result);
    ARRAY(struct short_name) changed = {0};
    for (size_t i = 0; i < count; i++) {
        result[i] = shorten(names[i], width);
        if (strcmp(result[i], names[i]) != 0)
            array_push(&changed, (struct short_name){names[i], result[i], i});
    }
    array_sort(&changed, compare_short_names);

    /* Names that were left whole keep their text. */
    struct string_pool taken = {0};
    struct map repeats = {0};
    for (size_t i = 0; changed.count && i < count; i++)
        if (strcmp(result[i], names[i]) == 0)
            string_intern(&taken, names[i]);
    for (size_t first = 0, end; first < changed.count; first = end) {
        const struct short_name *name = &changed.items[first];
        for (end = first + 1;
             end < changed.count && !strcmp(changed.items[end].whole, name->whole);)
            end++;
        const char *namesake = NULL;
        if (first && strcmp(name[-1].text, name->text) == 0)
            namesake = name[-1].whole;
        else if (end < changed.count && strcmp(changed.items[end].text, name->text) == 0)
            namesake = changed.items[end].whole;
        result[name->position] = distinguish(name, namesake, &taken, &repeats);
        for (size_t i = first + 1; i < end; i++)
            result[changed.items[i].position] = copy_string(result[name->position]);
    }
    for (size_t i = 0; i < changed.count; i++)
        free(changed.items[i].text);
    array_free(&changed);
    string_pool_free(&taken);
    map_free(&repeats);
    return result;
}
