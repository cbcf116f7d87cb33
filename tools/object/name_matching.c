/* Which function a user means by part of its name. */
#include "object/name_tokens.h"
#include "object/names.h"

size_t name_length_without_arguments(const char *name)
{
    const char *close = strrchr(name, ')');
    if (!close || strpbrk(close, ">}") || strstr(close, "::"))
        return strlen(name);
    size_t depth = 0;
    for (const char *at = close; at > name; at--) {
        depth += *at == ')';
        if (*at == '(' && --depth == 0)
            return (size_t)(at - name);
    }
    return strlen(name);
}

char *name_without_arguments(const char *name)
{
    char *bare = unwrap_name(name);
    bare[name_length_without_arguments(bare)] = '\0';
    return bare;
}

/* A new string without template arguments and ABI tags. */
static char *without_templates(const char *name)
{
    char *plain = copy_string(name), *out = plain;
    size_t depth = 0;
    for (size_t length; *name; name += length) {
        length = token_length(name);
        if (starts_with(name, "[abi:") && strchr(name, ']'))
            length = strcspn(name, "]") + 1;
        else if (*name == '<')
            depth++;
        else if (depth)
            depth -= *name == '>';
        else
            out = mempcpy(out, name, length);
    }
    *out = '\0';
    return plain;
}

enum { ELISION_LENGTH = sizeof "<...>" - 1 };

/* If wanted[0, left) ends with <...> or (...), as a name copied from a table does, and
 * name[0, length) with such brackets: how long they are in `name`. Otherwise 0. */
static size_t elided_length(const char *name, size_t length, const char *wanted, size_t left)
{
    if (left < ELISION_LENGTH || !length)
        return 0;
    const char *elision = wanted + left - ELISION_LENGTH;
    const char open = elision[0], close = elision[ELISION_LENGTH - 1];
    if (!(starts_with(elision, "<...>") || starts_with(elision, "(...)")) ||
        name[length - 1] != close)
        return 0;
    size_t depth = 0;
    for (size_t at = length; at-- > 0;) {
        depth += name[at] == close;
        if (name[at] == open && --depth == 0)
            return length - at;
    }
    return 0;
}

/* Whether name[0, length) ends with `wanted`, spaces aside, after a scope or a return type. */
static bool ends_with_name(const char *name, size_t length, const char *wanted)
{
    const size_t whole = length;
    for (size_t left = strlen(wanted); left; left--) {
        if (wanted[left - 1] == ' ')
            continue;
        while (length && name[length - 1] == ' ')
            length--;
        const size_t elided = elided_length(name, length, wanted, left);
        if (elided) {
            length -= elided;
            left -= ELISION_LENGTH - 1;
        } else if (!length || name[--length] != wanted[left - 1]) {
            return false;
        }
    }
    return length < whole && (!length || name[length - 1] == ' ' || name[length - 1] == ':');
}

static bool matches_any_ending(const char *name, const char *wanted)
{
    const char *close = strrchr(name, ')');
    return ends_with_name(name, name_length_without_arguments(name), wanted) ||
           (close && strchr(wanted, ')') &&
            (ends_with_name(name, strlen(name), wanted) ||
             ends_with_name(name, (size_t)(close + 1 - name), wanted)));
}

static bool matches_in_any_form(const char *name, const char *wanted)
{
    if (strcmp(name, wanted) == 0)
        return true;
    char *own = unwrap_name(name), *typed = unwrap_name(wanted);
    bool matches = matches_any_ending(own, typed);
    if (!matches && strpbrk(own, "<[")) {
        char *plain = without_templates(own);
        matches = matches_any_ending(plain, typed);
        free(plain);
    }
    free(own);
    free(typed);
    return matches;
}

/* A table tells shortened names apart by a word from the whole one: "Stack<...>::Top() [Writer]".
 */
static bool matches_with_hint(const char *name, const char *wanted)
{
    const char *hint = strrchr(wanted, '[');
    if (!hint || hint == wanted || hint[-1] != ' ')
        return false;
    char *shortened = format_string("%.*s", (int)(hint - wanted), wanted);
    char *word = format_string("%.*s", (int)strcspn(hint + 1, " ]"), hint + 1);
    const bool matches = strstr(name, word) && matches_in_any_form(name, shortened);
    free(shortened);
    free(word);
    return matches;
}

bool name_matches(const char *name, const char *wanted)
{
    return matches_in_any_form(name, wanted) ||
           (strstr(wanted, "...") && matches_with_hint(name, wanted));
}
