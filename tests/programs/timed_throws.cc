// Exceptions pass through a timed function, and through one that reaches it by a tail call.
#include "support/program.h"

extern "C" {
COUNTED int timed_thrower(int number)
{
    if (number % 4 == 0)
        throw number;
    return number;
}

COUNTED int timed_forwarder(int number)
{
    return timed_thrower(number);
}
}

int main()
{
    int caught = 0, sum = 0;
    for (int i = 0; i < 100; i++) {
        try {
            sum += timed_forwarder(i);
        } catch (int) {
            caught++;
        }
    }
    EXPECT(caught == 25 && sum == 3750);
    return 0;
}
