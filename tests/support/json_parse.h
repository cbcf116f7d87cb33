/* json_parse.h: a strict reader of RFC 8259, which also refuses bad UTF-8 and repeated keys. */
#pragma once
#include <stddef.h>

enum json_kind { JSON_LITERAL, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT };

struct json {
    enum json_kind kind;
    const char *key;  /* For a member of an object. */
    const char *text; /* A string decoded; anything else as written, and not NUL-terminated. */
    size_t length;
    struct json *first_child, *next;
};

/* `text` ends in a NUL. On a fault, says where it is and exits with 2. */
const struct json *json_parse(const char *text, size_t length);

/* Zeroed, and never freed. Exits when there is none. */
void *json_allocate(size_t size);
