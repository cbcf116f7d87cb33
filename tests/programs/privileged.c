/* Does nothing, unless it has no more privilege than its caller. */
#include "support/program.h"

#include <sys/auxv.h>

int main(void)
{
    return getauxval(AT_SECURE) ? 0 : CANNOT_RUN_HERE;
}
