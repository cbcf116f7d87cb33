#include "base/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/seccomp.h"

#ifdef __x86_64__
#include "arch/x86_64/clone.h"
#else
#include "arch/aarch64/clone.h"
#endif

enum { CLOSE_RANGE_CALL = 436, UNSHARE_FIRST = 2, FUTEX_WAIT_SHARED = 0, MOST_YIELDS = 1000 };

/* Those of glibc's threads, which are what emulators and sandboxes expect. */
enum {
    THREAD_FLAGS = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD |
                   CLONE_SYSVSEM | CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID
};

static _Thread_local bool is_known_alone __attribute__((tls_model("initial-exec")));
static _Thread_local bool may_open __attribute__((tls_model("initial-exec")));

struct errand {
    long (*work)(void *argument);
    void *argument;
    long result;
    bool shares_table;
    int32_t tid; /* The kernel clears it when the thread has left its stack. */
};

/* Keeps the descriptors below `first`. Unlike unshare, close_range does not copy the rest. */
static bool leave_table(unsigned first)
{
    return sys(CLOSE_RANGE_CALL, first, ~0U, UNSHARE_FIRST) == 0;
}

bool descriptors_detach(void)
{
    may_open = leave_table(0);
    return may_open;
}

static void run_errand(void *argument)
{
    struct errand *errand = argument;
    /* With stderr, for warnings. */
    if (errand->shares_table && !leave_table(STDERR_FILENO + 1) &&
        sys(SYS_unshare, CLONE_FILES) != 0)
        return;
    errand->shares_table = false;
    errand->result = errand->work(errand->argument);
}

static long run_on_thread(struct errand *errand, long flags, uintptr_t stack_end)
{
    if (!sys_is_allowed(SYS_clone, flags) || !sys_is_allowed(SYS_exit, 0))
        return -EFILTERED;
    errand->shares_table = flags & CLONE_FILES;
    const long started = arch_clone(flags, stack_end, (uintptr_t)&errand->tid, run_errand, errand);
    if (started < 0)
        return started;
    for (int32_t tid; (tid = load_published(&errand->tid));)
        sys(SYS_futex, &errand->tid, FUTEX_WAIT_SHARED, tid);
    /* Until it is quite gone it counts as a thread, and under an emulator holds locks that a fork
     * would leave held. */
    const long pid = sys(SYS_getpid);
    for (int i = 0; i < MOST_YIELDS && sys(SYS_tgkill, pid, started, 0) == 0; i++)
        sys(SYS_sched_yield);
    return 0;
}

static long run_apart(long (*work)(void *argument), void *argument)
{
    uint8_t *stack = chunk_take();
    if (!stack)
        return -ENOMEM;
    struct errand errand = {.work = work, .argument = argument};
    long error = run_on_thread(&errand, THREAD_FLAGS, (uintptr_t)stack + CHUNK_SIZE);
    /* Old container runtimes forbid both ways to leave a table. */
    if (!error && errand.shares_table)
        error = run_on_thread(&errand, THREAD_FLAGS & ~CLONE_FILES, (uintptr_t)stack + CHUNK_SIZE);
    chunk_return(stack);
    return error ? error : errand.result;
}

bool is_only_thread(void)
{
    /* The directory has a link for each thread. Without /proc: only a sole thread may unshare. */
    struct stat tasks;
    return file_status("/proc/self/task", &tasks, 0) == 0 ? tasks.st_nlink == 3
                                                          : sys(SYS_unshare, CLONE_THREAD) == 0;
}

long with_own_descriptors(long (*work)(void *argument), void *argument)
{
    if (may_open)
        return work(argument);
    const signal_mask saved = signals_block();
    if (saved == SIGNALS_UNCHANGED)
        return -EFILTERED;
    may_open = true;
    const bool alone = is_known_alone || is_only_thread();
    long result = alone ? work(argument) : 0;
    if (!alone || result == -EMFILE)
        result = run_apart(work, argument);
    may_open = false;
    signals_restore(saved);
    return result;
}

void run_as_only_thread(void (*work)(void))
{
    is_known_alone = true;
    work();
    is_known_alone = false;
}

int file_open(const char *path, int flags)
{
    /* A daemon clears its umask, and whoever can truncate a mapped profile can kill it. */
    return (int)sys(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0664);
}

void file_close(int file)
{
    sys(SYS_close, file);
}

struct reading {
    const char *path;
    char *buffer;
    size_t size;
    bool (*visit)(struct span line, void *state);
    void *state;
};

static long read_once(void *argument)
{
    const struct reading *reading = argument;
    const int file = file_open(reading->path, O_RDONLY);
    if (file < 0)
        return file;
    const long got = sys(SYS_read, file, reading->buffer, reading->size);
    file_close(file);
    return got;
}

size_t file_read_text(const char *path, char *buffer, size_t size)
{
    const long got = with_own_descriptors(
        read_once, &(struct reading){.path = path, .buffer = buffer, .size = size - 1});
    const size_t length = got > 0 ? (size_t)got : 0;
    buffer[length] = '\0';
    return length;
}

/* Visits the whole lines, and moves what follows them to the front. False to stop. */
static bool visit_lines(const struct reading *reading, size_t *filled)
{
    for (struct span rest = {reading->buffer, *filled};;) {
        const size_t before = rest.length;
        const struct span line = span_split(&rest, '\n');
        if (line.length == before) {
            for (*filled = 0; *filled < line.length; ++*filled)
                reading->buffer[*filled] = line.start[*filled];
            return true;
        }
        if (!reading->visit(line, reading->state))
            return false;
    }
}

static long read_lines(void *argument)
{
    const struct reading *reading = argument;
    const int file = file_open(reading->path, O_RDONLY);
    if (file < 0)
        return file;
    long got;
    size_t filled = 0;
    do {
        got = sys(SYS_read, file, reading->buffer + filled, reading->size - filled);
        filled += got > 0 ? (size_t)got : 0;
    } while (got > 0 && visit_lines(reading, &filled));
    file_close(file);
    return got < 0 ? got : 0;
}

long file_each_line(const char *path, bool (*visit)(struct span line, void *state), void *state)
{
    char *buffer = chunk_take();
    if (!buffer)
        return -ENOMEM;
    const long result =
        with_own_descriptors(read_lines, &(struct reading){path, buffer, CHUNK_SIZE, visit, state});
    chunk_return(buffer);
    return result;
}
