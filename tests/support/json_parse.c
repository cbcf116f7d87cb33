#include "json_parse.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 200 };

struct parser {
    const char *start;
    const char *at;
};

static void require(const struct parser *in, bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "json: expected %s at byte %td\n", what, in->at - in->start);
    exit(2);
}

void *json_allocate(size_t size)
{
    void *memory = calloc(1, size ? size : 1);
    if (!memory) {
        perror("json");
        exit(2);
    }
    return memory;
}

static bool take(struct parser *in, const char *token)
{
    if (strncmp(in->at, token, strlen(token)) != 0)
        return false;
    in->at += strlen(token);
    return true;
}

static void space(struct parser *in)
{
    in->at += strspn(in->at, " \t\r\n");
}

static void digits(struct parser *in)
{
    size_t count = strspn(in->at, "0123456789");
    require(in, count > 0, "a value or a digit");
    in->at += count;
}

/* number = [ "-" ] ( "0" / digits ) [ "." digits ] [ ( "e" / "E" ) [ "+" / "-" ] digits ] */
static void number(struct parser *in)
{
    take(in, "-");
    if (!take(in, "0"))
        digits(in);
    if (take(in, "."))
        digits(in);
    if (take(in, "e+") || take(in, "e-") || take(in, "e") || take(in, "E+") || take(in, "E-") ||
        take(in, "E"))
        digits(in);
}

static uint32_t utf16_unit(struct parser *in)
{
    char hex[5] = {0};
    require(in, strspn(in->at, "0123456789abcdefABCDEF") >= 4, "four hex digits");
    memcpy(hex, in->at, 4);
    in->at += 4;
    return (uint32_t)strtoul(hex, NULL, 16);
}

static uint32_t escape(struct parser *in)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    if (!take(in, "u")) {
        const char *letter = strchr(letters, *in->at);
        require(in, letter && *letter, "an escape");
        in->at++;
        return (uint32_t)meanings[letter - letters];
    }
    uint32_t high = utf16_unit(in);
    if ((high & 0xfc00) != 0xd800)
        return high;
    uint32_t low = take(in, "\\u") ? utf16_unit(in) : 0;
    require(in, (low & 0xfc00) == 0xdc00, "a low surrogate");
    return 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff);
}

static unsigned continuation_bytes(uint32_t code)
{
    return code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
}

static uint32_t unescaped(struct parser *in)
{
    uint32_t code = (uint8_t)*in->at;
    require(in, code >= ' ' && (code < 0x80 || (code >= 0xc0 && code < 0xf8)), "a character");
    in->at++;
    if (code < 0x80)
        return code;
    unsigned more = code < 0xe0 ? 1 : code < 0xf0 ? 2 : 3;
    code &= 0x3fU >> more;
    for (unsigned i = 0; i < more; i++) {
        require(in, (*in->at & 0xc0) == 0x80, "more UTF-8");
        code = code << 6 | ((uint8_t)*in->at++ & 0x3fU);
    }
    require(in, continuation_bytes(code) == more, "the shortest UTF-8");
    return code;
}

static char *put_utf8(char *out, uint32_t code)
{
    static const uint8_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned more = continuation_bytes(code);
    *out++ = (char)(lead[more] | code >> 6 * more);
    while (more--)
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    return out;
}

/* Decodes into a copy, since an enclosing array or object is printed as written. */
static const char *string(struct parser *in, size_t *length)
{
    require(in, take(in, "\""), "a string");
    size_t written = 0;
    while (in->at[written] && in->at[written] != '"')
        written += in->at[written] == '\\' && in->at[written + 1] ? 2 : 1;
    char *text = json_allocate(written + 1), *out = text;
    while (!take(in, "\"")) {
        uint32_t code = take(in, "\\") ? escape(in) : unescaped(in);
        require(in, code <= 0x10ffff && (code < 0xd800 || code > 0xdfff), "a Unicode character");
        out = put_utf8(out, code);
    }
    *length = (size_t)(out - text);
    return text;
}

static const char *member_key(struct parser *in, const struct json *object)
{
    size_t length = 0;
    space(in);
    const char *key = string(in, &length);
    for (const struct json *other = object->first_child; other; other = other->next)
        require(in, strcmp(other->key, key) != 0, "a new key");
    space(in);
    require(in, take(in, ":"), "a colon");
    return key;
}

static struct json *value(struct parser *in, unsigned depth);

static void children(struct parser *in, struct json *parent, const char *closer, unsigned depth)
{
    space(in);
    if (take(in, closer))
        return;
    struct json **link = &parent->first_child;
    do {
        const char *key = parent->kind == JSON_OBJECT ? member_key(in, parent) : NULL;
        *link = value(in, depth + 1);
        (*link)->key = key;
        link = &(*link)->next;
    } while (take(in, ","));
    require(in, take(in, closer), closer);
}

static struct json *value(struct parser *in, unsigned depth)
{
    require(in, depth < MAX_DEPTH, "less nesting");
    struct json *result = json_allocate(sizeof *result);
    space(in);
    result->text = in->at;
    if (*in->at == '"') {
        result->kind = JSON_STRING;
        result->text = string(in, &result->length);
    } else if (take(in, "[")) {
        result->kind = JSON_ARRAY;
        children(in, result, "]", depth);
    } else if (take(in, "{")) {
        result->kind = JSON_OBJECT;
        children(in, result, "}", depth);
    } else if (!take(in, "null") && !take(in, "true") && !take(in, "false")) {
        result->kind = JSON_NUMBER;
        number(in);
    }
    if (result->kind != JSON_STRING)
        result->length = (size_t)(in->at - result->text);
    space(in);
    return result;
}

const struct json *json_parse(const char *text, size_t length)
{
    struct parser in = {.start = text, .at = text};
    const struct json *root = value(&in, 0);
    require(&in, in.at == text + length, "the end");
    return root;
}
