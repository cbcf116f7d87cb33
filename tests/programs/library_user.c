/* Calls into two shared libraries, one of them through a pointer. */
#include "support/program.h"

void first(long times, long milliseconds);
void second(long times, long milliseconds);

int main(void)
{
    void (*volatile indirect)(long, long) = second;
    first(3, 0);
    indirect(5, 0);
    first(3, 0);
    return 0;
}
