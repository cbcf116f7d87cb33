/* a calls b calls a, and b is on the stack for a quarter of the time. */
#include "support/program.h"

static void b(void);

COUNTED static void a(int outermost)
{
    burn_ms(outermost ? 450 : 100);
    if (outermost)
        b();
    KEEP();
}

COUNTED static void b(void)
{
    burn_ms(50);
    a(0);
    KEEP();
}

int main(void)
{
    a(1);
    return 0;
}
