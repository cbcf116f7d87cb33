/* Says that it has started, and lives until its standard input ends. */
#include "support/program.h"

LEAF(leaf)

int main(void)
{
    call_times(leaf, 500);
    EXPECT(write(STDOUT_FILENO, "up\n", 3) == 3);
    EXPECT(getchar() == EOF);
    call_times(leaf, 500);
    return 0;
}
