/* Does nothing until its input ends, and then works. */
#include "support/program.h"

int main(void)
{
    char byte = '\n';
    EXPECT(write(STDOUT_FILENO, &byte, 1) == 1 && read(STDIN_FILENO, &byte, 1) == 0);
    burn_ms(30);
    return 0;
}
