/* Blurs along each row: honest arithmetic. */
#include "filter.h"

enum { SPAN = 15 };

void apply_filter(uint8_t frame[HEIGHT][WIDTH])
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x + SPAN <= WIDTH; x++) {
            int sum = 0;
            for (int i = 0; i < SPAN; i++)
                sum += frame[y][x + i];
            frame[y][x] = (uint8_t)(sum / SPAN);
        }
    }
}
