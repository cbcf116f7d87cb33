#include "base/text.h"

#include <string.h>
#include <unistd.h>

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool is_space(char letter)
{
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

struct span span_of(const char *string)
{
    return (struct span){string, strlen(string)};
}

struct span span_trim(struct span span)
{
    while (span.length && is_space(span.start[0]))
        span = (struct span){span.start + 1, span.length - 1};
    while (span.length && is_space(span.start[span.length - 1]))
        span.length--;
    return span;
}

struct span span_split(struct span *rest, char separator)
{
    struct span first = {rest->start, 0};
    while (first.length < rest->length && first.start[first.length] != separator)
        first.length++;
    const size_t taken = first.length + (first.length < rest->length);
    *rest = (struct span){rest->start + taken, rest->length - taken};
    return first;
}

bool span_skip(struct span *span, const char *prefix)
{
    size_t i = 0;
    for (; prefix[i]; i++)
        if (i == span->length || lower(span->start[i]) != prefix[i])
            return false;
    *span = (struct span){span->start + i, span->length - i};
    return true;
}

bool span_is(struct span span, const char *word)
{
    return span_skip(&span, word) && span.length == 0;
}

bool span_number(struct span span, unsigned base, uint64_t *number)
{
    *number = 0;
    for (size_t i = 0; i < span.length; i++) {
        const int letter = lower(span.start[i]);
        const unsigned digit = (unsigned)(letter >= 'a'   ? letter - 'a' + 10
                                          : letter <= '9' ? letter - '0'
                                                          : -1);
        if (digit >= base || *number > (UINT64_MAX - digit) / base)
            return false;
        *number = *number * base + digit;
    }
    return span.length > 0;
}

struct text text_in(char *buffer, size_t size)
{
    buffer[0] = '\0';
    return (struct text){.start = buffer, .size = size};
}

void text_add_span(struct text *text, struct span span)
{
    const size_t room = text->size - 1 - text->length;
    if (span.length > room) {
        span.length = room;
        text->overflowed = true;
    }
    memcpy(text->start + text->length, span.start, span.length);
    text_cut(text, text->length + span.length);
}

void text_add(struct text *text, const char *string)
{
    text_add_span(text, span_of(string));
}

void text_add_number(struct text *text, uint64_t number)
{
    char digits[20];
    size_t first = sizeof digits;
    do
        digits[--first] = (char)('0' + number % 10);
    while (number /= 10);
    text_add_span(text, (struct span){digits + first, sizeof digits - first});
}

void text_cut(struct text *text, size_t length)
{
    text->length = length;
    text->start[length] = '\0';
}

const char *path_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/')
            name = path + 1;
    return name;
}

const char *environment_value(struct span name)
{
    for (char **entry = environ; entry && *entry; entry++)
        if (memcmp(*entry, name.start, name.length) == 0 && (*entry)[name.length] == '=')
            return *entry + name.length + 1;
    return NULL;
}
