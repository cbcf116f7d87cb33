/* Nothing but calls, so that the hooks take most of the time. */
#include "support/program.h"

LEAF(nothing)

int main(void)
{
    struct cpu_deadline end = cpu_deadline_in(400);
    while (!has_passed(&end))
        call_times(nothing, 100000);
    return 0;
}
