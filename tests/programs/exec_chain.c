/* exec_chain N [PROGRAM]: replaces itself N times, and then with PROGRAM. */
#include "support/program.h"

LEAF(leaf)

int main(int argc, char **argv)
{
    long remaining = number_argument(argc, argv, 1, 0);
    char next[32];
    call_times(leaf, 10);
    burn_ms(5);
    snprintf(next, sizeof next, "%ld", remaining - 1);
    if (remaining > 0)
        execl(argv[0], argv[0], next, argv[2], (char *)NULL);
    else if (argc > 2)
        execl(argv[2], argv[2], (char *)NULL);
    else
        return 0;
    return 1;
}
