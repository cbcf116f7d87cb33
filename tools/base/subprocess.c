#include "base/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

bool subprocess_start(struct subprocess *child, const char *const *arguments,
                      enum subprocess_errors errors)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (errors == ERRORS_IN_OUTPUT)
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    else
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const int failure =
        posix_spawnp(&child->pid, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    child->output = failure ? NULL : fdopen(ends[0], "r");
    if (!child->output) {
        close(ends[0]);
        errno = failure ? failure : ENOMEM;
    }
    return child->output != NULL;
}

bool subprocess_send(const struct subprocess *child, const char *text)
{
    const size_t length = strlen(text);
    return send(fileno(child->output), text, length, MSG_NOSIGNAL) == (ssize_t)length;
}

bool subprocess_finish(struct subprocess *child)
{
    (void)fclose(child->output);
    child->output = NULL;
    int status = 0;
    /* Where SIGCHLD is ignored there is no status to be had, and the output has to tell. */
    return waitpid(child->pid, &status, 0) < 0 || status == 0;
}
