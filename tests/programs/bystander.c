/* Built without cprof, and started by a program with it: it must inherit no signal, mask, timer or
 * descriptor. */
#include "support/program.h"

#include <dirent.h>
#include <signal.h>

int main(void)
{
    sigset_t blocked;
    struct sigaction action;
    EXPECT(sigprocmask(SIG_BLOCK, NULL, &blocked) == 0 && !sigismember(&blocked, SIGPROF));
    EXPECT(sigaction(SIGPROF, NULL, &action) == 0 && action.sa_handler == SIG_DFL);

    DIR *descriptors = opendir("/proc/self/fd");
    EXPECT(descriptors);
    for (const struct dirent *entry; (entry = readdir(descriptors));) {
        char target[4096] = "";
        if (readlinkat(dirfd(descriptors), entry->d_name, target, sizeof target - 1) > 0)
            EXPECT(!strstr(target, "cprof.out") && !strstr(target, "perf_event"));
    }
    closedir(descriptors);
    burn_ms(15);
    return 0;
}
