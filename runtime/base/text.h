/* text.h: builds strings without stdio, locales or allocation. */
#pragma once
#include "span.h"

/* Always NUL-terminated. */
struct text {
    char *start;
    size_t length, size;
    bool overflowed;
};

struct text text_in(char *buffer, size_t size);
void text_add(struct text *text, const char *string);
void text_add_span(struct text *text, struct span span);
void text_add_number(struct text *text, uint64_t number);
void text_cut(struct text *text, size_t length);

/* What follows the last slash. */
const char *path_name(const char *path);
/* NULL if unset. */
const char *environment_value(struct span name);
