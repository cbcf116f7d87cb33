#include "base/output.h"
#include "base/memory.h"
#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { BUFFER_SIZE = 1 << 16, FORMAT_GUESS = 256, UINT64_DIGITS = 20 };

struct output output_to_fd(const int *fd)
{
    return (struct output){.bytes = allocate(BUFFER_SIZE, 1), .capacity = BUFFER_SIZE, .fd = fd};
}

static void write_all(struct output *out, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size && !out->failure;) {
        ssize_t written = write(*out->fd, bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN) /* Whoever shares the pipe has made it non-blocking. */
            poll(&(struct pollfd){.fd = *out->fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            out->failure = errno;
    }
}

int output_flush(struct output *out)
{
    if (!out->fd)
        return 0;
    write_all(out, out->bytes, out->size);
    out->size = 0;
    return out->failure;
}

void output_make_room(struct output *out, size_t size)
{
    output_flush(out);
    out->bytes = array_grow(out->bytes, &out->capacity, out->size + size + 1, 1);
}

const char *output_text(struct output *out)
{
    put_char(out, '\0');
    out->size--;
    return out->bytes;
}

void output_free(struct output *out)
{
    free(out->bytes);
    *out = (struct output){0};
}

void put_bytes_slowly(struct output *out, const void *bytes, size_t size)
{
    if (out->fd && size >= out->capacity) {
        output_flush(out);
        write_all(out, bytes, size);
        return;
    }
    output_make_room(out, size);
    if (size)
        memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

void put_repeated(struct output *out, char byte, size_t count)
{
    if (count >= out->capacity - out->size)
        output_make_room(out, count);
    memset(out->bytes + out->size, byte, count);
    out->size += count;
}

void put_uint(struct output *out, uint64_t value)
{
    char digits[UINT64_DIGITS];
    size_t first = sizeof digits;
    do
        digits[--first] = (char)('0' + value % 10);
    while (value /= 10);
    put_bytes(out, digits + first, sizeof digits - first);
}

void put_double(struct output *out, double value)
{
    if (value >= 0 && value < 0x1p64 && value == (double)(uint64_t)value)
        put_uint(out, (uint64_t)value);
    else
        put_format(out, "%.15g", value);
}

void put_format(struct output *out, const char *format, ...)
{
    for (size_t needed = FORMAT_GUESS;;) {
        if (needed >= out->capacity - out->size)
            output_make_room(out, needed);
        size_t room = out->capacity - out->size;
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(out->bytes + out->size, room, format, arguments);
        va_end(arguments);
        needed = length < 0 ? 0 : (size_t)length;
        if (needed < room) {
            out->size += needed;
            return;
        }
    }
}
