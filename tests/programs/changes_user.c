/* Sets its ids, as a daemon does. libc has every thread of the process take part in that. */
#include "support/program.h"

COUNTED static void serve(void)
{
    sleep_ms(50);
}

int main(void)
{
    alarm(20);
    serve();
    EXPECT(setgid(getgid()) == 0 && setuid(getuid()) == 0);
    serve();
    return 0;
}
