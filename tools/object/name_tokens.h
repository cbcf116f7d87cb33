/* name_tokens.h: the words and brackets of a demangled name. */
#pragma once
#include "base/memory.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#define ANONYMOUS "(anonymous namespace)"

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte & 0x80;
}

/* The length of a word or a sign. The brackets in an operator's name belong to its word. */
static inline size_t token_length(const char *text)
{
    static const char *const signs[] = {
        "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "()", "<", ">", " "};
    if (starts_with(text, ANONYMOUS))
        return strlen(ANONYMOUS);
    if (starts_with(text, "->"))
        return strlen("->");
    size_t length = 0;
    while (is_word_byte(text[length]))
        length++;
    if (length == strlen("operator") && starts_with(text, "operator"))
        for (size_t i = 0; i < COUNT_OF(signs); i++)
            if (starts_with(text + length, signs[i]))
                return length + strlen(signs[i]);
    return length ? length : 1;
}

/* 1 for a token that opens a list of arguments, -1 for one that closes it. */
static inline int nesting_change(const char *token, size_t length)
{
    return length > 1 ? 0 : (*token == '<' || *token == '(') - (*token == '>' || *token == ')');
}

/* Whether the text starts as the "(*)", "(&)" or "(Class::*)" of a type does, and not as a list. */
bool opens_declarator(const char *text);
