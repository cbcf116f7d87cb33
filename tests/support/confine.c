/* confine RESTRICTION COMMAND...: runs a command on a worse machine. Exits with 77 if it cannot.
 *
 * A restriction is a name from `refusals`, file-size=BYTES, address-space=BYTES, or `permissions`,
 * which makes file modes bind root too. The runtime makes its own system calls, so a preload would
 * not do. */
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "seccomp.h"

enum { OVERRIDE_FILE_MODES = 1, CLOSE_RANGE = 436 };

/* The call fails when `argument & mask` is `value`. */
static const struct refusal {
    const char *name;
    uint32_t call, error, argument, mask, value;
} refusals[] = {
    {"no-shared-maps", SYS_mmap, ENODEV, 3, MAP_SHARED | MAP_ANONYMOUS, MAP_SHARED},
    {"no-fallocate", SYS_fallocate, EOPNOTSUPP, 0, 0, 0},
    {"no-locks", SYS_fcntl, ENOLCK, 1, ~1U, F_OFD_GETLK}, /* And F_OFD_SETLK. */
    {"no-unnamed-files", SYS_openat, EOPNOTSUPP, 2, O_TMPFILE, O_TMPFILE},
    {"no-close-range", CLOSE_RANGE, ENOSYS, 0, 0, 0},
    {"no-unshare", SYS_unshare, EPERM, 0, 0, 0},
    {"no-new-code", SYS_mprotect, EACCES, 2, PROT_EXEC, PROT_EXEC},
    {"no-remapping", SYS_mremap, EPERM, 0, 0, 0},
    {"no-perf", SYS_perf_event_open, EACCES, 0, 0, 0},
    {"no-timers", SYS_timer_create, EAGAIN, 0, 0, 0},
};

static bool refuse(const struct refusal *refusal)
{
    const struct filter_step instructions[] = {
        {LOAD_WORD, 0, 0, NUMBER_OFFSET},
        {JUMP_IF_EQUAL, 0, 4, refusal->call},
        {LOAD_WORD, 0, 0, ARGUMENTS_OFFSET + 8 * refusal->argument},
        {AND, 0, 0, refusal->mask},
        {JUMP_IF_EQUAL, 0, 1, refusal->value},
        {RETURN, 0, 0, FAIL_WITH | refusal->error},
        {RETURN, 0, 0, ALLOW},
    };
    const struct filter_program filter = {sizeof instructions / sizeof *instructions, instructions};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, FILTER_MODE, &filter) == 0;
}

static bool parse_limit(const char *restriction, const char *prefix, struct rlimit *limit)
{
    if (strncmp(restriction, prefix, strlen(prefix)) != 0)
        return false;
    limit->rlim_cur = limit->rlim_max = strtoul(restriction + strlen(prefix), NULL, 10);
    return true;
}

static bool apply(const char *restriction)
{
    if (strcmp(restriction, "permissions") == 0)
        return geteuid() != 0 || prctl(PR_CAPBSET_DROP, OVERRIDE_FILE_MODES) == 0;
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++)
        if (strcmp(restriction, refusals[i].name) == 0)
            return refuse(&refusals[i]);
    struct rlimit limit;
    if (parse_limit(restriction, "file-size=", &limit))
        return setrlimit(RLIMIT_FSIZE, &limit) == 0;
    if (parse_limit(restriction, "address-space=", &limit))
        return setrlimit(RLIMIT_AS, &limit) == 0;
    fprintf(stderr, "confine: no such restriction: %s\n", restriction);
    exit(2);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: confine RESTRICTION COMMAND...\n", stderr);
        return 2;
    }
    if (!apply(argv[1])) {
        perror(argv[1]);
        return 77;
    }
    execvp(argv[2], argv + 2);
    perror(argv[2]);
    return 127;
}
