/* Two threads make calls without end, and keep their own count in the file `ticks`. Given `exit`, a
 * third ends the process; otherwise it writes the file `pid` and waits to be killed. */
#include "support/process.h"
#include "support/threading.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>

static _Atomic int64_t *ticks;

COUNTED static void tick(void)
{
    atomic_fetch_add(ticks, 1);
}

COUNTED static void *spinner(void *unused)
{
    for (;;) {
        call_times(tick, 20000);
        sleep_ms(1);
    }
    return unused;
}

COUNTED static void *quitter(void *unused)
{
    (void)unused;
    exit(7);
}

int main(int argc, char **argv)
{
    int file = open("ticks", O_RDWR | O_CREAT | O_TRUNC, 0644);
    EXPECT(file >= 0 && ftruncate(file, sizeof *ticks) == 0);
    ticks = mmap(NULL, sizeof *ticks, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    EXPECT(ticks != MAP_FAILED);
    for (int i = 0; i < 2; i++)
        start_thread(spinner, NULL, 0);
    while (atomic_load(ticks) < 200000)
        sleep_ms(1);
    if (has_argument(argc, argv, "exit"))
        run_threads(1, quitter);
    FILE *pid = fopen("pid", "w");
    EXPECT(pid && fprintf(pid, "%d\n", getpid()) > 0 && fclose(pid) == 0);
    for (;;)
        pause();
}
