/* A return type that is a pointer or reference to a function or an array is written around the
 * function's name, as in "int (A::*get<long>(long))(int)". This takes the name out. */
#include "object/name_tokens.h"
#include "object/names.h"

/* Skips a word, a sign or a whole list. Within parentheses, < and > may be an expression's. */
static const char *past_term(const char *at)
{
    int angles = 0, parentheses = 0;
    do {
        const size_t length = token_length(at);
        if (*at == '(' || *at == ')')
            parentheses += nesting_change(at, length);
        else if (!parentheses)
            angles += nesting_change(at, length);
        at += length;
    } while (*at && (parentheses > 0 || angles > 0));
    return at;
}

/* Skips "*", "&" or "Class::*". NULL if there is none. */
static const char *past_pointer(const char *at)
{
    if (*at == '*' || *at == '&')
        return at + 1;
    if (!is_word_byte(*at) && !starts_with(at, ANONYMOUS))
        return NULL;
    for (; *at && (!strchr(" ,)*&", *at) || starts_with(at, " const::")); at = past_term(at))
        if (starts_with(at, "::*"))
            return at + strlen("::*");
    return NULL;
}

bool opens_declarator(const char *text)
{
    return *text == '(' && past_pointer(text + 1);
}

/* Skips all that a declarator has before its name. A qualifier may run into that name, as in
 * "(* constget<long>(long))". */
static const char *past_declarator_start(const char *at)
{
    static const char *const qualifiers[] = {" const", " volatile", " restrict", " "};
    while (opens_declarator(at)) {
        at++;
        for (const char *next; (next = past_pointer(at));) {
            at = next;
            for (size_t i = 0; i < COUNT_OF(qualifiers); i++)
                if (starts_with(at, qualifiers[i]))
                    at += strlen(qualifiers[i]);
        }
    }
    return at;
}

/* NULL if there is none. That of a conversion operator is part of its name. */
static const char *find_declarator(const char *at)
{
    for (; *at && !starts_with(at, "operator "); at = past_term(at)) {
        if (starts_with(at, "decltype(") || starts_with(at, "decltype ("))
            at = strchr(at, '(');
        else if (opens_declarator(at))
            return at;
    }
    return NULL;
}

char *unwrap_name(const char *name)
{
    const char *declarator = strchr(name, '(') ? find_declarator(name) : NULL;
    if (!declarator)
        return copy_string(name);
    const char *start = past_declarator_start(declarator), *end = start;
    while (*end && *end != ')')
        end = past_term(end);
    /* LLVM's demangler writes the function that encloses a local class in this way too. */
    const char *rest = end;
    while (*rest && *rest != ':')
        rest = past_term(rest);
    if (end == start || !*end || *rest)
        return copy_string(name);
    return format_string("%.*s", (int)(end - start), start);
}
