/* utf8.h: characters in text that may not be valid UTF-8. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The length of the character that starts `text`, or 0 if no valid one does. `size` is not 0. */
size_t utf8_decode(const char *text, size_t size, uint32_t *character);

/* Whether it could move the cursor, break the line or reorder the text around it. */
bool character_is_control(uint32_t character);

/* Terminal columns: 0, 1 or 2. */
unsigned character_width(uint32_t character);
