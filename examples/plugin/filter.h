/* What a filter plugin exports. */
#pragma once
#include <stdint.h>

enum { WIDTH = 640, HEIGHT = 480 };

void apply_filter(uint8_t frame[HEIGHT][WIDTH]);
