/* Becomes a daemon by the book, while the first process stays to see how it ends. */
#include "support/many_functions.h"
#include "support/process.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>

COUNTED static void serve(void)
{
    burn_ms(150);
}

COUNTED static void daemonize(void)
{
    EXPECT(setsid() > 0);
    if (fork() > 0)
        _exit(0);
    umask(0);
    EXPECT(chdir("elsewhere") == 0);
    for (int file = 0; file < 1024; file++)
        close(file);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
}

int main(void)
{
    EXPECT(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
    if (fork() > 0) {
        expect_exit(-1, 0);
        expect_exit(-1, 0);
        return 0;
    }
    daemonize();
    /* These take the numbers of whatever was closed, so nobody else may write to those. */
    for (int file = 0; file < 16; file++)
        EXPECT(open("log", O_WRONLY | O_CREAT | O_APPEND, 0644) == file);
    call_every_pair();
    serve();
    EXPECT(open("log", O_RDONLY) == 16);
    return 0;
}
