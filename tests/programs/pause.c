/* Pauses and resumes at different depths and from another thread. Valid as C and as C++. */
#include "support/threading.h"

#include <cprof.h>

LEAF(seen)
LEAF(unseen)

COUNTED static void resumes_deep_down(void)
{
    call_times(unseen, 100);
    cprof_resume();
    call_times(seen, 3);
}

COUNTED static void entered_while_paused(void)
{
    resumes_deep_down();
    call_times(seen, 5);
}

COUNTED static void pauses_deep_down(void)
{
    cprof_pause();
    burn_ms(100);
}

COUNTED static void *other_thread(void *unused)
{
    call_times(unseen, 100);
    cprof_resume();
    return unused;
}

int main(void)
{
    call_times(seen, 2);
    pauses_deep_down();
    entered_while_paused();
    cprof_pause();
    cprof_pause();
    run_threads(1, other_thread);
    call_times(seen, 7);
    return 0;
}
