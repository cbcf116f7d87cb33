/* Recurses 1,000,000 deep and works at the bottom, and a little on coming back. */
#include "support/threading.h"

COUNTED static long descend(long depth)
{
    long levels = 0;
    if (depth > 1)
        levels = descend(depth - 1);
    else
        burn_ms(200);
    KEEP();
    return levels + 1;
}

COUNTED static void *climber(void *unused)
{
    EXPECT(descend(1000000) == 1000000);
    burn_ms(30);
    return unused;
}

int main(void)
{
    join_thread(start_thread(climber, NULL, (size_t)256 << 20));
    return 0;
}
