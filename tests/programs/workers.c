/* Ordinary work, free of races, on four threads: for builds with a sanitizer. */
#include "support/threading.h"

LEAF(leaf)

COUNTED static void *worker(void *unused)
{
    char *text = strdup("owned by one thread");
    EXPECT(text);
    call_times(leaf, 10000);
    burn_ms(50);
    free(text);
    return unused;
}

int main(void)
{
    run_threads(4, worker);
    return 0;
}
