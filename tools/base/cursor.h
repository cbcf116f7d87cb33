/* cursor.h: reads little-endian fields from bytes that may be truncated or corrupt. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct cursor {
    const uint8_t *next, *end;
    bool overrun; /* Sticky, so a parser checks once per record. */
};

static inline struct cursor cursor_over(const uint8_t *bytes, size_t size)
{
    return (struct cursor){.next = bytes, .end = size ? bytes + size : bytes};
}

static inline size_t cursor_left(const struct cursor *in)
{
    return in->overrun ? 0 : (size_t)(in->end - in->next);
}

static inline const uint8_t *cursor_take(struct cursor *in, uint64_t size)
{
    /* Lengths, not pointers: a corrupt size could wrap next + size. */
    if (in->overrun || size > cursor_left(in)) {
        in->overrun = true;
        return NULL;
    }
    const uint8_t *field = in->next;
    if (size)
        in->next += size;
    return field;
}

/* An unsigned field of up to 8 bytes, at any alignment; 0 past the end. */
static inline uint64_t cursor_uint(struct cursor *in, size_t size)
{
    const uint8_t *bytes = cursor_take(in, size);
    uint64_t value = 0;
    for (size_t i = 0; bytes && i < size && i < sizeof value; i++)
        value |= (uint64_t)bytes[i] << (8 * i);
    return value;
}
