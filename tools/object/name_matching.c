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

/* Whether name[0, length) ends with `wanted`, spaces aside, after a scope or a return type. */
static bool ends_with_name(const char *name, size_t length, const char *wanted)
{
    const size_t whole = length;
    for (size_t left = strlen(wanted); left; left--) {
        if (wanted[left - 1] == ' ')
            continue;
        while (length && name[length - 1] == ' ')
            length--;
        if (!length || name[--length] != wanted[left - 1])
            return false;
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

bool name_matches(const char *name, const char *wanted)
{
    if (strcmp(name, wanted) == 0 || matches_any_ending(name, wanted))
        return true;
    if (!strpbrk(name, "<["))
        return false;
    char *plain = without_templates(name);
    const bool matches = matches_any_ending(plain, wanted);
    free(plain);
    return matches;
}
