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

/* Takes `size` bytes as a cursor of their own. */
static inline struct cursor cursor_span(struct cursor *in, uint64_t size)
{
    const uint8_t *bytes = cursor_take(in, size);
    return bytes ? cursor_over(bytes, size) : (struct cursor){.overrun = true};
}

/* DWARF's numbers of variable length. A signed one comes back in two's complement. */
static inline uint64_t cursor_leb128(struct cursor *in, bool is_signed)
{
    enum { LONGEST_BITS = 7 * 16 }; /* Some assemblers pad. */
    uint64_t value = 0;
    for (unsigned shift = 0; shift < LONGEST_BITS; shift += 7) {
        const uint64_t byte = cursor_uint(in, 1);
        if (shift < 64)
            value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return is_signed && byte & 0x40 && shift < 57 ? value | UINT64_MAX << (shift + 7)
                                                          : value;
    }
    in->overrun = true;
    return 0;
}

static inline uint64_t cursor_uleb128(struct cursor *in)
{
    const bool is_short = !in->overrun && in->next != in->end && *in->next < 0x80;
    return is_short ? *in->next++ : cursor_leb128(in, false);
}

static inline uint64_t cursor_sleb128(struct cursor *in)
{
    return cursor_leb128(in, true);
}

/* A signed field of 1 to 8 bytes, in two's complement. */
static inline uint64_t cursor_int(struct cursor *in, size_t size)
{
    const uint64_t sign = UINT64_C(1) << (8 * size - 1);
    return (cursor_uint(in, size) ^ sign) - sign;
}
