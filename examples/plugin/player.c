/* A video player passes each frame through the plugins named on its command line. */
#include "filter.h"
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { FRAMES = 100, FILTERS_MAX = 8 };

static uint8_t frame[HEIGHT][WIDTH];

static void decode_frame(int number)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            frame[y][x] = (uint8_t)(x * y + number);
}

int main(int argc, char **argv)
{
    void (*filters[FILTERS_MAX])(uint8_t[HEIGHT][WIDTH]);
    int count = 0;
    for (; count + 1 < argc && count < FILTERS_MAX; count++) {
        void *plugin = dlopen(argv[count + 1], RTLD_NOW);
        void *symbol = plugin ? dlsym(plugin, "apply_filter") : NULL;
        if (!symbol) {
            fprintf(stderr, "player: %s\n", dlerror());
            return 1;
        }
        memcpy(&filters[count], &symbol, sizeof symbol);
    }
    for (int number = 0; number < FRAMES; number++) {
        decode_frame(number);
        for (int i = 0; i < count; i++)
            filters[i](frame);
    }
    printf("%d frames, %d filters\n", FRAMES, count);
    return 0;
}
