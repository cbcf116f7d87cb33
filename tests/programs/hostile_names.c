/* A thread whose name is the first argument. The test renames `victim` and this file. */
#include "support/program.h"
#include <sys/prctl.h>

COUNTED static void victim(void)
{
    burn_ms(40);
}

int main(int argc, char **argv)
{
    EXPECT(argc > 1 && prctl(PR_SET_NAME, argv[1]) == 0);
    victim();
    return 0;
}
