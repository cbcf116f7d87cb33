/* images.c: writes a picture as PNG and as JPEG, and reads each back, with the stb libraries.
 * Usage: images ROUNDS. Prints how many came back whole. */
#ifndef __clang_analyzer__ /* The libraries' code is not ours to lint. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 512, CHANNELS = 3, QUALITY = 90 };

struct encoded {
    int size;
    unsigned char bytes[2 * SIDE * SIDE * CHANNELS];
};

static unsigned char picture[SIDE * SIDE * CHANNELS];

static void append(void *destination, void *bytes, int size)
{
    struct encoded *file = destination;
    memcpy(file->bytes + file->size, bytes, (size_t)size);
    file->size += size;
}

__attribute__((noinline)) static int read_back(struct encoded *file, int lossless)
{
    int width = 0, height = 0, channels = 0;
    unsigned char *pixels =
        stbi_load_from_memory(file->bytes, file->size, &width, &height, &channels, CHANNELS);
    const int whole = pixels && width == SIDE && height == SIDE &&
                      (!lossless || memcmp(pixels, picture, sizeof picture) == 0);
    stbi_image_free(pixels);
    file->size = 0;
    return whole;
}

int main(int argc, char **argv)
{
    static struct encoded file;
    unsigned noise = 1;
    for (unsigned i = 0; i < sizeof picture; i++) {
        const unsigned x = i / CHANNELS % SIDE, y = i / CHANNELS / SIDE;
        noise = noise * 1103515245 + 12345;
        picture[i] =
            (unsigned char)((x * x + y * y) / (300 + 100 * (i % CHANNELS)) + (noise >> 29));
    }
    int whole = 0;
    for (int round = argc > 1 ? atoi(argv[1]) : 1; round > 0; round--) {
        stbi_write_png_to_func(append, &file, SIDE, SIDE, CHANNELS, picture, 0);
        whole += read_back(&file, 1);
        stbi_write_jpg_to_func(append, &file, SIDE, SIDE, CHANNELS, picture, QUALITY);
        whole += read_back(&file, 0);
    }
    printf("%d\n", whole);
    return 0;
}
