/* output.h: buffered writing to a descriptor or to memory, with failure checked once at the end. */
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Zero is an output to memory, whose text is the first `size` of `bytes`. */
struct output {
    char *bytes;
    size_t size, capacity;
    const int *fd; /* NULL for memory. */
    int failure;   /* The first errno. Later writes are dropped. */
};

/* `fd` must outlive the output. */
struct output output_to_fd(const int *fd);

/* Flushes or grows until `size` more bytes fit. */
void output_make_room(struct output *out, size_t size);

/* Returns `failure`. */
int output_flush(struct output *out);

/* What an output to memory holds, NUL-terminated; valid until the next write. */
const char *output_text(struct output *out);

/* Does not flush. */
void output_free(struct output *out);

/* For bytes that do not fit. A descriptor's buffer does not grow for them. */
void put_bytes_slowly(struct output *out, const void *bytes, size_t size);

static inline void put_bytes(struct output *out, const void *bytes, size_t size)
{
    if (size >= out->capacity - out->size) {
        put_bytes_slowly(out, bytes, size);
    } else if (size) {
        memcpy(out->bytes + out->size, bytes, size);
        out->size += size;
    }
}

static inline void put_char(struct output *out, char byte)
{
    put_bytes(out, &byte, 1);
}

/* Verbatim: for our own words. Names from a profile go through escape.h. */
static inline void put_string(struct output *out, const char *text)
{
    put_bytes(out, text, strlen(text));
}

void put_repeated(struct output *out, char byte, size_t count);
void put_uint(struct output *out, uint64_t value);

/* A whole number in full, any other to 15 digits. Valid in JSON and CSV if finite. */
void put_double(struct output *out, double value);

void put_format(struct output *out, const char *format, ...) __attribute__((format(printf, 2, 3)));
