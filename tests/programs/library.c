/* A shared library or plugin. ENTRY and INSIDE name its functions. */
#include "support/program.h"

void ENTRY(long times, long milliseconds);

LEAF(INSIDE)

COUNTED void ENTRY(long times, long milliseconds)
{
    call_times(INSIDE, times);
    burn_ms(milliseconds);
}
