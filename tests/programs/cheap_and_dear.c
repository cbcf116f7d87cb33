/* Two callers of one function, once each, at costs 1:9. */
#include "support/program.h"

COUNTED static void work(int milliseconds)
{
    burn_ms(milliseconds);
}

COUNTED static void cheap(void)
{
    work(60);
    KEEP();
}

COUNTED static void dear(void)
{
    work(540);
    KEEP();
}

int main(void)
{
    cheap();
    dear();
    return 0;
}
