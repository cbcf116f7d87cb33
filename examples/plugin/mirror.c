/* Flips the picture, by way of a scratch frame that is large enough for any video. */
#include "filter.h"
#include <stdlib.h>

enum { MAX_WIDTH = 8192, MAX_HEIGHT = 8192 };

void apply_filter(uint8_t frame[HEIGHT][WIDTH])
{
    uint8_t(*scratch)[MAX_WIDTH] = malloc(MAX_HEIGHT * sizeof *scratch);
    if (!scratch)
        return;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            scratch[y][WIDTH - 1 - x] = frame[y][x];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            frame[y][x] = scratch[y][x];
    free(scratch);
}
