/* protobuf.h: as much of the Protocol Buffers encoding as pprof's format uses. */
#pragma once
#include "base/output.h"

enum { PROTOBUF_VARINT = 0, PROTOBUF_BYTES = 2, PROTOBUF_TYPE_BITS = 3 };

static inline void put_varint(struct output *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        put_char(out, (char)(value | 0x80));
    put_char(out, (char)value);
}

static inline void put_number_field(struct output *out, unsigned field, uint64_t value)
{
    put_varint(out, field << PROTOBUF_TYPE_BITS | PROTOBUF_VARINT);
    put_varint(out, value);
}

static inline void put_bytes_field(struct output *out, unsigned field, const char *bytes,
                                   size_t size)
{
    put_varint(out, field << PROTOBUF_TYPE_BITS | PROTOBUF_BYTES);
    put_varint(out, size);
    put_bytes(out, bytes, size);
}

/* A message or a packed array that was written to memory, which is left empty for the next. */
static inline void put_nested_field(struct output *out, unsigned field, struct output *nested)
{
    put_bytes_field(out, field, nested->bytes, nested->size);
    nested->size = 0;
}
