/* Makes N iterations of two calls each, or three with -DEXTRA_CALL. N is 1000 by default. */
#include "support/program.h"

LEAF(check)

#ifdef EXTRA_CALL
LEAF(recheck)
#endif

COUNTED static void iterate(void)
{
    check();
#ifdef EXTRA_CALL
    recheck();
#endif
    KEEP();
}

int main(int argc, char **argv)
{
    call_times(iterate, number_argument(argc, argv, 1, 1000));
    return 0;
}
