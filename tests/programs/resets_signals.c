/* resets_signals HOW: puts every signal back to its default, which for SIGPROF is to die. */
#include "support/process.h"
#include "support/threading.h"

#include <signal.h>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

COUNTED static void *work(void *unused)
{
    burn_ms(60);
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t other = start_thread(work, NULL, 0);
    for (int number = 1; number < NSIG; number++) {
        if (has_argument(argc, argv, "sigaction"))
            sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        else if (has_argument(argc, argv, "sysv_signal"))
            __sysv_signal(number, SIG_DFL);
        else if (has_argument(argc, argv, "sigset"))
            sigset(number, SIG_DFL);
        else if (has_argument(argc, argv, "sigignore"))
            sigignore(number);
        else
            signal(number, SIG_DFL);
    }
    work(NULL);
    join_thread(other);
    return 0;
}
