/* spawn COMMAND: runs a shell command, which exits with 9, in each way that libc has. */
#include "support/process.h"

#include <spawn.h>

LEAF(between)

COUNTED static void by_vfork(char **command)
{
    pid_t child = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork): under test. */
    if (child == 0) {
        execv("/bin/sh", command);
        _exit(1);
    }
    expect_exit(child, 9);
}

COUNTED static void by_posix_spawn(char **command)
{
    pid_t child = 0;
    EXPECT(posix_spawn(&child, "/bin/sh", NULL, NULL, command, environ) == 0);
    expect_exit(child, 9);
}

COUNTED static void by_system(char **command)
{
    int status = system(command[2]);
    EXPECT(WIFEXITED(status) && WEXITSTATUS(status) == 9);
}

COUNTED static void afterwards(void)
{
    burn_ms(100);
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    char shell[] = "sh", option[] = "-c", *command[] = {shell, option, argv[1], NULL};
    by_vfork(command);
    between();
    by_posix_spawn(command);
    between();
    by_system(command);
    afterwards();
    return 0;
}
