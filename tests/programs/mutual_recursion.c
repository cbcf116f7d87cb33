/* Two functions that call each other, entered from both sides. */
#include "support/program.h"

LEAF(leaf)

static int is_odd(int n);

COUNTED static int is_even(int n)
{
    int result = n == 0 || is_odd(n - 1);
    KEEP();
    return result;
}

COUNTED static int is_odd(int n)
{
    int result = n != 0 && is_even(n - 1);
    leaf();
    KEEP();
    return result;
}

int main(void)
{
    EXPECT(is_even(10));
    EXPECT(is_odd(3));
    return 0;
}
