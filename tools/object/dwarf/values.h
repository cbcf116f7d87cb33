/* values.h: DWARF's encodings of numbers, strings and attribute values. */
#pragma once
#include "base/cursor.h"

/* What the sizes of forms depend on. */
struct encoding {
    uint16_t version;
    uint8_t offset_size, address_size;
};

enum value_kind {
    VALUE_ABSENT, /* Or of a kind that is never needed. */
    VALUE_NUMBER,
    VALUE_ADDRESS,
    VALUE_ADDRESS_INDEX,
    VALUE_STRING,
    VALUE_STRING_OFFSET,
    VALUE_STRING_INDEX,
    VALUE_LINE_STRING_OFFSET,
    VALUE_SUPPLEMENT_STRING_OFFSET,
    VALUE_UNIT_REFERENCE,
    VALUE_FILE_REFERENCE,
    VALUE_SUPPLEMENT_REFERENCE,
    VALUE_RANGES_INDEX,
};

/* Indexes and offsets are resolved later, since few values are wanted. */
struct value {
    enum value_kind kind;
    union {
        uint64_t number;
        const char *string;
    };
};

/* A signed number comes back in two's complement. */
uint64_t read_long_leb128(struct cursor *in, bool is_signed);

static inline uint64_t read_uleb128(struct cursor *in)
{
    return cursor_left(in) && *in->next < 0x80 ? *in->next++ : read_long_leb128(in, false);
}

static inline uint64_t read_sleb128(struct cursor *in)
{
    return read_long_leb128(in, true);
}

/* "" if it is not terminated. */
const char *read_string(struct cursor *in);

/* Takes `size` bytes as a cursor of their own. */
struct cursor read_span(struct cursor *in, uint64_t size);

/* Takes a unit, whose initial length also tells the size of its offsets. */
struct cursor read_unit_span(struct cursor *in, struct encoding *encoding);

/* An unknown form overruns the cursor, as nothing after it can be found. */
struct value read_value(struct cursor *in, uint64_t form, struct encoding encoding);
