/* number_text.h: numbers as people read them. All is ASCII, whatever the locale. */
#pragma once
#include <stdint.h>

/* Returned by value, so `count_text(n).text` can be an argument. */
struct number_text {
    char text[31];
    uint8_t length;
};

struct number_text count_text(uint64_t count);                  /* 1,234,567 */
struct number_text fixed_text(double value, unsigned decimals); /* 1,234.50; up to 9 decimals */
struct number_text duration_text(double seconds);               /* 1.23 s, 45.6 ms, 789 ns */
struct number_text bytes_text(double bytes);                    /* 512 B, 1.50 MiB */
struct number_text percent_text(double fraction);               /* 0.123 is 12.3% */
