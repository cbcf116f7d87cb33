/* Each kind of block, as zlib wrote it, and every way to cut it short or flip one of its bits. */
#include "object/inflate.h"
#include "support/unit.h"

static const uint8_t stored[] = "\x78\x01\x01\x05\x00\xfa\xff\x61\x61\x61\x62\x63\x05\xb8\x01\xe9";
static const uint8_t fixed[] =
    "\x78\x01\x4b\x4c\x4c\x4c\x4a\x4e\x4c\x4e\x4a\x4c\x06\x02\x28\x13\x04\x68\x2d\x58\x35\x0a"
    "\x88\x06\x00\xc0\x1b\xbc\xe4";
static const uint8_t dynamic[] =
    "\x78\x01\xed\xc1\x01\x01\x80\x00\x10\x84\xb0\xac\x40\x0b\xd3\x7b\xdf\xc0\x00\x6e\x80\x91"
    "\x34\x18\xc9\x31\x92\x06\x23\x39\x46\xd2\x60\x24\xc7\x48\x1a\x8c\xe4\x18\x49\x83\x91\x1c"
    "\x23\x69\xf0\xf9\x7d\xf6\x02\xc0\x1b\xbc\xe4";

static void check_stream(struct bytes stream, const uint8_t *expected, size_t size)
{
    uint8_t *output = allocate(size + 1, 1), *damaged = allocate(stream.size, 1);
    CHECK(inflate_zlib(stream, output, size) && memcmp(output, expected, size) == 0);
    CHECK(!inflate_zlib(stream, output, size - 1));
    CHECK(!inflate_zlib(stream, output, size + 1));
    for (size_t cut = 0; cut < stream.size; cut++)
        CHECK(!inflate_zlib((struct bytes){stream.data, cut}, output, size));
    for (size_t bit = 0; bit < 8 * stream.size; bit++) {
        memcpy(damaged, stream.data, stream.size);
        damaged[bit / 8] ^= (uint8_t)(1 << bit % 8);
        CHECK(!inflate_zlib((struct bytes){damaged, stream.size}, output, size) ||
              memcmp(output, expected, size) == 0);
    }
    free(output);
    free(damaged);
}

int main(void)
{
    uint8_t text[420];
    for (size_t i = 0; i < sizeof text; i++)
        text[i] = (uint8_t)(i < 120 ? 'a' + i * i / 7 % 3 : 'z');
    check_stream((struct bytes){stored, sizeof stored - 1}, text, 5);
    check_stream((struct bytes){fixed, sizeof fixed - 1}, text, sizeof text);
    check_stream((struct bytes){dynamic, sizeof dynamic - 1}, text, sizeof text);
    return unit_finish();
}
