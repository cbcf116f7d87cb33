/* Eight threads call one function 5,000,000 times each. */
#include "support/threading.h"

LEAF(shared)

COUNTED static void *worker(void *unused)
{
    call_times(shared, 5000000);
    return unused;
}

int main(void)
{
    run_threads(8, worker);
    return 0;
}
