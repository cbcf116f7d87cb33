/* A zlib stream, after two bytes that give the size it should have; or a gzip file. */
#include "object/inflate.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    free((void *)inflate_gzip((struct bytes){data, size}).data);
    if (size < 2)
        return 0;
    const size_t expected = data[0] | (size_t)data[1] << 8;
    uint8_t *output = allocate(expected, 1);
    inflate_zlib((struct bytes){data + 2, size - 2}, output, expected);
    free(output);
    return 0;
}
