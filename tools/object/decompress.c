#include "object/decompress.h"

#include "base/system_library.h"

/* Declared here so that building needs neither library's headers. */
typedef size_t zstd_decompress(void *output, size_t capacity, const void *input, size_t size);
typedef int lzma_stream_buffer_decode(uint64_t *memory_limit, uint32_t flags, const void *allocator,
                                      const uint8_t *input, size_t *input_position,
                                      size_t input_size, uint8_t *output, size_t *output_position,
                                      size_t output_size);
enum { LZMA_OK = 0, LZMA_BUF_ERROR = 10 };

enum decompression decompress_zstd(struct bytes stream, uint8_t *output, size_t size)
{
    zstd_decompress *decode = (zstd_decompress *)system_function(ZSTD_LIBRARY, "ZSTD_decompress");
    if (!decode)
        return DECOMPRESSION_NO_LIBRARY;
    return decode(output, size, stream.data, stream.size) == size ? DECOMPRESSED
                                                                  : DECOMPRESSION_DAMAGED;
}

enum decompression decompress_xz(struct bytes stream, size_t limit, struct bytes *output)
{
    enum { USUAL_RATIO = 8, DECODER_MEMORY = 1 << 27 /* xz -9 needs 65 MB. */ };
    lzma_stream_buffer_decode *decode =
        (lzma_stream_buffer_decode *)system_function(XZ_LIBRARY, "lzma_stream_buffer_decode");
    if (!decode)
        return DECOMPRESSION_NO_LIBRARY;
    /* The stream does not begin with its size, so guess, and double until it fits. */
    int status = LZMA_BUF_ERROR;
    for (size_t room = stream.size * USUAL_RATIO + 1; status == LZMA_BUF_ERROR && room / 2 < limit;
         room *= 2) {
        uint8_t *buffer = allocate(room, 1);
        uint64_t memory = DECODER_MEMORY;
        size_t read = 0, written = 0;
        status = decode(&memory, 0, NULL, stream.data, &read, stream.size, buffer, &written, room);
        if (status == LZMA_OK)
            *output = (struct bytes){buffer, written};
        else
            free(buffer);
    }
    return status == LZMA_OK ? DECOMPRESSED : DECOMPRESSION_DAMAGED;
}
