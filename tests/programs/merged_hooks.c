/* Inlined functions whose enter hooks clang merges into one call. */
#include "support/program.h"

static inline int red(void)
{
    return 1;
}

static inline int green(void)
{
    return 2;
}

static inline int blue(void)
{
    return 7;
}

COUNTED static int pick(int i)
{
    switch (i % 5) {
    case 0:
        return red();
    case 1:
    case 2:
        return green();
    default:
        return i % 10 < 5 ? blue() : red();
    }
}

int main(void)
{
    int sum = 0;
    for (volatile int i = 0; i < 1000; i++)
        sum += pick(i);
    EXPECT(sum == 400 + 2 * 400 + 7 * 200);
    return 0;
}
