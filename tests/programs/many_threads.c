/* many_threads WAVES WIDTH: waves of threads that are all alive at once. They leave no timer,
 * and room to allocate. */
#include "support/threading.h"

#include <sys/mman.h>

LEAF(leaf)

static pthread_barrier_t all_started;
static const volatile long five =
    5; /* So that the calls share a site, and their arc gets a slot. */

COUNTED static void *worker(void *unused)
{
    call_times(leaf, five);
    pthread_barrier_wait(&all_started);
    call_times(leaf, five);
    return unused;
}

/* 0 on a kernel that does not list them. */
HELPER int count_timers(void)
{
    int timers = 0;
    FILE *list = fopen("/proc/self/timers", "r");
    if (!list)
        return 0;
    for (char line[200]; fgets(line, sizeof line, list);)
        timers += strncmp(line, "ID:", 3) == 0;
    fclose(list);
    return timers;
}

int main(int argc, char **argv)
{
    const long waves = number_argument(argc, argv, 1, 1), width = number_argument(argc, argv, 2, 1);
    const int timers = count_timers();
    EXPECT(pthread_barrier_init(&all_started, NULL, (unsigned)width) == 0);
    for (long wave = 0; wave < waves; wave++)
        run_threads(width, worker);
    EXPECT(count_timers() == timers);
    EXPECT(mmap(NULL, 32 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
    return 0;
}
