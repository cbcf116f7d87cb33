/* An interpreter that enters itself: run > step > eval > load > run > step > eval > add. */
#include "support/program.h"

static void run(int depth);

COUNTED static void add(void)
{
    burn_ms(100);
    KEEP();
}

COUNTED static void load(void)
{
    run(1);
    KEEP();
}

COUNTED static void eval(int depth)
{
    if (depth)
        add();
    else
        load();
    KEEP();
}

COUNTED static void step(int depth)
{
    eval(depth);
    KEEP();
}

COUNTED static void run(int depth)
{
    step(depth);
    KEEP();
}

int main(void)
{
    run(0);
    return 0;
}
