/* text.h: builds and scans strings without stdio, locales or allocation. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Part of a string. */
struct span {
    const char *start;
    size_t length;
};

struct span span_of(const char *string);
struct span span_trim(struct span span);
/* Takes what precedes the first `separator` off the front of `rest`, and drops the separator. */
struct span span_split(struct span *rest, char separator);
/* Ignores letter case. `word` is lower case. */
bool span_is(struct span span, const char *word);
/* Drops `prefix`, which is lower case, if the span starts with it in any case. */
bool span_skip(struct span *span, const char *prefix);
/* False unless the whole span is a number that fits. */
bool span_number(struct span span, unsigned base, uint64_t *number);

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
