/* context_throws ROUNDS: reaches the same few functions by several paths, each left by a throw. */
#include <stdlib.h>

#include "support/process.h"

extern "C" {
COUNTED void note(void)
{
    KEEP();
}

struct guard {
    UNCOUNTED __attribute__((always_inline)) ~guard()
    {
        note();
    }
};

COUNTED void thrower(void)
{
    throw 1;
}

COUNTED void passes(void)
{
    thrower();
    KEEP();
}

COUNTED void unwinds(void)
{
    guard notes;
    passes();
}

COUNTED void rethrows(void)
{
    try {
        unwinds();
    } catch (...) {
        note();
        throw;
    }
}

COUNTED void catches_far(void)
{
    try {
        rethrows();
    } catch (int) {
        note();
    }
}

/* The second call of `passes` comes with no other call since the catch. */
COUNTED void catches_near(void)
{
    try {
        passes();
    } catch (int) {
    }
    try {
        passes();
    } catch (int) {
        note();
    }
    note();
    KEEP();
}

/* Catches in the middle of its own recursion. */
COUNTED void descends(long depth)
{
    try {
        if (depth)
            descends(depth - 1);
        else
            thrower();
    } catch (int) {
        if (depth != 3)
            throw;
        note();
    }
}

COUNTED int compare(const void *, const void *)
{
    thrower();
    return 0;
}

/* Its frame reaches below those that the exception left. */
COUNTED void spacious(void)
{
    volatile char room[8192];
    room[0] = 0;
    note();
    EXPECT(room[0] == 0);
}

/* Throws through code without hooks. */
COUNTED void sorts(void)
{
    int pair[2] = {2, 1};
    try {
        qsort(pair, 2, sizeof *pair, compare);
    } catch (int) {
        spacious();
    }
}
}

int main(int argc, char **argv)
{
    for (long round = number_argument(argc, argv, 1, 2); round > 0; round--) {
        catches_far();
        catches_near();
        descends(5);
        sorts();
        note();
    }
    return 0;
}
