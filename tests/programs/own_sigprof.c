/* own_sigprof SENDER RECEIVER BLOCKED: has SIGPROF sent, and takes it while a worker runs.
 * BLOCKED is `all` or `one`. No other signal may be seen, and none may go astray. */
#include "support/process.h"
#include "support/threading.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/time.h>

static volatile sig_atomic_t started, done, handled;
static pthread_t main_thread;

UNCOUNTED static void handler(int number)
{
    handled = number == SIGPROF && pthread_equal(pthread_self(), main_thread) ? 1 : -1;
}

COUNTED static void *worker(void *reader)
{
    sigset_t mask;
    EXPECT(pthread_sigmask(SIG_BLOCK, NULL, &mask) == 0 && sigismember(&mask, SIGPROF));
    EXPECT(pthread_sigmask(SIG_SETMASK, &mask, NULL) == 0);
    burn_ms(30);
    EXPECT(poll(reader, 1, 0) == 0);
    started = 1;
    while (!done)
        spin(1000);
    return NULL;
}

/* Returns the si_code that it will come with. */
HELPER int send_sigprof(const char *how)
{
    if (!strcmp(how, "kill")) {
        EXPECT(kill(getpid(), SIGPROF) == 0);
        return SI_USER;
    }
    if (!strcmp(how, "setitimer")) {
        EXPECT(setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {0, 1000}}, NULL) == 0);
        return SI_KERNEL;
    }
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGPROF};
    EXPECT(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    EXPECT(timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, 1000000}}, NULL) == 0);
    return SI_TIMER;
}

HELPER bool is_pending(int number)
{
    sigset_t pending;
    EXPECT(sigpending(&pending) == 0);
    return sigismember(&pending, number);
}

int main(int argc, char **argv)
{
    EXPECT(argc == 4);
    main_thread = pthread_self();
    sigset_t set;
    (has_argument(argc, argv, "all") ? sigfillset : sigemptyset)(&set);
    sigaddset(&set, SIGPROF);
    EXPECT(sigprocmask(SIG_BLOCK, &set, NULL) == 0);
    struct pollfd reader = {has_argument(argc, argv, "signalfd") ? signalfd(-1, &set, 0) : -1,
                            POLLIN, 0};
    const pthread_t thread = start_thread(worker, &reader, 0);
    burn_ms(10);
    while (!started)
        sleep_ms(1);
    if (has_argument(argc, argv, "handler"))
        EXPECT(sigaction(SIGPROF, &(struct sigaction){.sa_handler = handler}, NULL) == 0);
    burn_ms(10);
    EXPECT(poll(&reader, 1, 0) == 0);
    EXPECT(sigtimedwait(&set, NULL, &(struct timespec){0, 0}) == -1 && errno == EAGAIN);
    burn_ms(10);
    EXPECT(!is_pending(SIGPROF) && !is_pending(SIGURG));

    const int code = send_sigprof(argv[1]);
    sleep_ms(20); /* It comes while nobody is waiting for it. */
    while (!is_pending(SIGPROF) && !handled)
        sleep_ms(1);
    siginfo_t info;
    struct signalfd_siginfo described;
    int number;
    if (has_argument(argc, argv, "signalfd")) {
        EXPECT(read(reader.fd, &described, sizeof described) == sizeof described);
        EXPECT(described.ssi_signo == SIGPROF && described.ssi_code == code);
    } else if (has_argument(argc, argv, "handler")) {
        EXPECT(!handled && sigprocmask(SIG_UNBLOCK, &set, NULL) == 0);
        while (!handled)
            sleep_ms(1);
        EXPECT(handled == 1);
    } else if (has_argument(argc, argv, "sigwait")) {
        EXPECT(sigwait(&set, &number) == 0 && number == SIGPROF);
    } else {
        EXPECT(sigwaitinfo(&set, &info) == SIGPROF && info.si_code == code);
    }
    done = 1;
    join_thread(thread);
    return 0;
}
