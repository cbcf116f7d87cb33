/* Resumes below calls that were made during a pause, by paths that the hooks have seen before. */
#include "support/process.h"

#include <cprof.h>

LEAF(leaf)

COUNTED static void resumes(void)
{
    leaf();
    cprof_resume();
    leaf();
    KEEP();
}

COUNTED static void left(void)
{
    resumes();
    KEEP();
}

COUNTED static void right(void)
{
    resumes();
    leaf();
    KEEP();
}

int main(void)
{
    for (int round = 0; round < 100; round++) {
        cprof_pause();
        left();
        cprof_pause();
        right();
    }
    return 0;
}
