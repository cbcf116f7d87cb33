/* span.h: scans strings without locales or allocation, for the runtime and the tools alike. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Part of a string. */
struct span {
    const char *start;
    size_t length;
};

static inline struct span span_of(const char *string)
{
    return (struct span){string, strlen(string)};
}

static inline int ascii_lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static inline bool ascii_is_space(char letter)
{
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

static inline struct span span_trim(struct span span)
{
    while (span.length && ascii_is_space(span.start[0]))
        span = (struct span){span.start + 1, span.length - 1};
    while (span.length && ascii_is_space(span.start[span.length - 1]))
        span.length--;
    return span;
}

/* Takes what precedes the first `separator` off the front of `rest`, and drops the separator. */
static inline struct span span_split(struct span *rest, char separator)
{
    struct span first = {rest->start, 0};
    while (first.length < rest->length && first.start[first.length] != separator)
        first.length++;
    const size_t taken = first.length + (first.length < rest->length);
    *rest = (struct span){rest->start + taken, rest->length - taken};
    return first;
}

/* Drops `prefix` if the span starts with it, in any letter case. */
static inline bool span_skip(struct span *span, const char *prefix)
{
    size_t i = 0;
    for (; prefix[i]; i++)
        if (i == span->length || ascii_lower(span->start[i]) != ascii_lower(prefix[i]))
            return false;
    *span = (struct span){span->start + i, span->length - i};
    return true;
}

/* Ignores letter case. */
static inline bool span_is(struct span span, const char *word)
{
    return span_skip(&span, word) && span.length == 0;
}

/* False unless the whole span is a number that fits. */
static inline bool span_number(struct span span, unsigned base, uint64_t *number)
{
    *number = 0;
    for (size_t i = 0; i < span.length; i++) {
        const int letter = ascii_lower(span.start[i]);
        const unsigned digit = (unsigned)(letter >= 'a'   ? letter - 'a' + 10
                                          : letter <= '9' ? letter - '0'
                                                          : -1);
        if (digit >= base || *number > (UINT64_MAX - digit) / base)
            return false;
        *number = *number * base + digit;
    }
    return span.length > 0;
}
