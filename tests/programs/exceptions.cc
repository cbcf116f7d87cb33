/* exceptions ROUNDS: throws through several frames, past a destructor and a rethrow. */
#include "support/process.h"

extern "C" {
LEAF(clean_up)
LEAF(recover)
LEAF(afterwards)

struct guard {
    UNCOUNTED __attribute__((always_inline)) ~guard()
    {
        clean_up();
    }
};

COUNTED static void thrower(long value)
{
    throw value;
}

COUNTED static void passes(long value)
{
    thrower(value);
    KEEP();
}

COUNTED static void unwinds(long value)
{
    guard cleans_up;
    passes(value);
}

COUNTED static void rethrows(long value)
{
    try {
        unwinds(value);
    } catch (...) {
        throw;
    }
}

COUNTED static void catcher(long rounds)
{
    for (long round = 0; round < rounds; round++) {
        try {
            rethrows(round);
        } catch (long value) {
            EXPECT(value == round);
            if (round % 2)
                recover();
        }
        expect_steady_memory(round, rounds);
    }
}
}

int main(int argc, char **argv)
{
    catcher(number_argument(argc, argv, 1, 2));
    afterwards();
    return 0;
}
