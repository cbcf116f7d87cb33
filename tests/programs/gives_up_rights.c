/* A server that takes the steps in its arguments, in order, as daemons do. */
#include "support/many_functions.h"
#include "support/process.h"
#include "support/raw_call.h"
#include "support/threading.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum { NOBODY = 65534, LANDLOCK_CREATE = 444, LANDLOCK_RESTRICT = 446 };

LEAF(serve)

UNCOUNTED static void *grow(void *unused)
{
    call_every_pair();
    return unused;
}

HELPER bool enter_landlock(void)
{
    const uint64_t all_file_rights = (1 << 13) - 1;
    const long rules = syscall(LANDLOCK_CREATE, &all_file_rights, sizeof all_file_rights, 0);
    return rules >= 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           syscall(LANDLOCK_RESTRICT, rules, 0) == 0;
}

HELPER bool hide_directory(void)
{
    char here[4096];
    return getcwd(here, sizeof here) && unshare(CLONE_NEWNS) == 0 &&
           mount("", "/", "", MS_REC | MS_PRIVATE, NULL) == 0 &&
           mount("tmpfs", here, "tmpfs", 0, NULL) == 0;
}

/* Children take the remaining steps at the same time; the parent ends after them. */
HELPER void fork_workers(int count)
{
    for (int i = 0; i < count; i++)
        if (fork() == 0)
            return;
    for (int i = 0; i < count; i++)
        expect_exit(-1, 0);
    grow(NULL);
    exit(0);
}

HELPER bool take_step(const char *step)
{
    if (!strcmp(step, "user"))
        return setuid(NOBODY) == 0;
    if (!strcmp(step, "same-user"))
        return setuid(getuid()) == 0;
    if (!strcmp(step, "for-a-while"))
        return seteuid(NOBODY) == 0 && seteuid(0) == 0;
    if (!strcmp(step, "user-unseen"))
        return raw_call(SYS_setuid, NOBODY, 0, 0) == 0;
    if (!strcmp(step, "chroot"))
        return chroot("jail") == 0 && chdir("/") == 0;
    if (!strcmp(step, "hide"))
        return hide_directory();
    if (!strcmp(step, "landlock"))
        return enter_landlock();
    if (!strcmp(step, "daemon") && fork() != 0)
        exit(0);
    if (!strncmp(step, "fork", 4))
        fork_workers((int)strtol(step + 4, NULL, 10));
    if (!strcmp(step, "grow"))
        run_threads(1, grow);
    if (!strcmp(step, "wait"))
        EXPECT(dprintf(STDOUT_FILENO, "%d\n", getpid()) > 0 && getchar() == EOF);
    return true;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (!take_step(argv[i]))
            return CANNOT_RUN_HERE;
    call_times(serve, 1000);
    return 0;
}
