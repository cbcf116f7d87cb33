/* The parent holds 1,000 bytes. Each child frees them and leaks 7. With an argument, that many
 * children are forked by a signal handler, at any point of an allocator's call. */
#include "support/program.h"

#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>

static volatile sig_atomic_t is_child, forks;
static void *volatile inherited, *volatile lost;

HELPER void fork_and_wait(void)
{
    int status = 0;
    is_child = _Fork() == 0;
    EXPECT(is_child || (wait(&status) > 0 && status == 0));
    forks++;
}

HELPER void set_alarm(void)
{
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 100 + forks % 97}, NULL);
}

UNCOUNTED static void on_alarm(int number)
{
    (void)number;
    fork_and_wait();
    if (!is_child)
        set_alarm();
}

COUNTED static void in_parent(void)
{
    inherited = malloc(1000);
}

COUNTED static void churns(void)
{
    void *volatile block = malloc(4);
    block = realloc(block, 40);
    free(block);
    KEEP();
}

COUNTED static void in_child(void)
{
    free(inherited);
    lost = malloc(7);
}

int main(int argc, char **argv)
{
    in_parent();
    if (argc > 1) {
        sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART},
                  NULL);
        set_alarm();
        while (forks < number_argument(argc, argv, 1, 0) && !is_child)
            churns();
        signal(SIGALRM, SIG_IGN);
    } else {
        fork_and_wait();
    }
    if (is_child)
        in_child();
    return 0;
}
