#include "base/text.h"

#include <string.h>
#include <unistd.h>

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
