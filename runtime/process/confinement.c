#include "process/confinement.h"

#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/fork.h"
#include "base/next.h"
#include "base/pages.h"
#include "base/startup.h"
#include "file/store.h"
#include "process/inherited_filters.h"
#include "sources/timers/timers.h"
#include "sources/wall/wall.h"
#include "thread/clocks.h"
#include "thread/thread.h"

enum { LANDLOCK_RESTRICT_SELF = 446, MAX_INSTRUCTIONS = 4096 };
/* What prctl calls mode 1 and 2, seccomp calls operation 0 and 1. */
enum { SET_STRICT, SET_FILTER };
enum { FOR_ALL_THREADS = 1 };
/* For a sandbox in which the runtime can get no more. Memory that is never touched costs nothing.
 */
enum { MEMORY_AHEAD = 64 << 20, FILE_AHEAD = 4 << 20 };

static struct {
    struct lock lock;
    unsigned under_way;
    bool keeps_room; /* Some thread has lost rights, or they may go later, unseen. */
} changes RESET_ON_FORK;

#if !RUNTIME_IS_SHARED
#pragma weak setuid
#pragma weak seteuid
#pragma weak setreuid
#pragma weak setresuid
#endif

/* In a static program these cannot be wrapped; but they are there only if it calls them. */
static bool may_change_user_unseen(void)
{
#if RUNTIME_IS_SHARED
    return false;
#else
    return !is_dynamically_linked() && (setuid || seteuid || setreuid || setresuid) &&
           sys(SYS_geteuid) == 0;
#endif
}

static void note_filtered_call(long number)
{
    const uint32_t lost = number == SYS_clock_gettime ? CPROF_FILTERED_CLOCKS
                          : number == SYS_timer_create || number == SYS_perf_event_open
                              ? CPROF_FILTERED_TIMERS
                          : number == SYS_openat ? CPROF_FILTERED_FILES
                                                 : 0;
    if (lost & ~load_relaxed(&stored_writer->flags))
        or_relaxed(&stored_writer->flags, lost);
}

void confinement_start(void)
{
    on_filtered_call(note_filtered_call);
    changes.keeps_room = may_change_user_unseen();
    if (changes.keeps_room)
        store_reserve_room();
}

bool call_may_confine(long number, const long *arguments)
{
    switch (number) {
    case SYS_setuid:
    case SYS_setreuid:
    case SYS_setresuid:
    case SYS_setfsuid:
    case SYS_capset:
    case SYS_chroot:
    case SYS_pivot_root:
    case SYS_setns:
    case LANDLOCK_RESTRICT_SELF:
        return true;
    case SYS_unshare:
        return arguments[0] & (CLONE_NEWNS | CLONE_NEWUSER);
    case SYS_prctl:
        return (int)arguments[0] == PR_SET_SECCOMP;
    case SYS_seccomp:
        /* Libraries probe for features with calls that are bound to fail. */
        return (int)arguments[0] == SET_STRICT ? !(int)arguments[1]
                                               : (int)arguments[0] == SET_FILTER && arguments[2];
    default:
        return false;
    }
}

/* The kernel answers a bad pointer with an error, so it must not crash here. If a sandbox leaves no
 * way to find out, the pointer is trusted. */
static bool may_read(const void *start, size_t size)
{
    return start &&
           (!address_readable((uintptr_t)&start) ||
            (address_readable((uintptr_t)start) && address_readable((uintptr_t)start + size - 1)));
}

/* NULL if the call installs no filter. */
static const struct bpf_program *program_in(long number, const long *arguments)
{
    if (number != SYS_prctl && number != SYS_seccomp)
        return NULL;
    const long operation = number == SYS_prctl ? arguments[1] - 1 : (int)arguments[0];
    if (operation == SET_STRICT)
        return &strict_mode;
    const struct bpf_program *program = (const struct bpf_program *)arguments[2];
    return operation == SET_FILTER && may_read(program, sizeof *program) && program->length &&
                   program->length <= MAX_INSTRUCTIONS &&
                   may_read(program->instructions, program->length * sizeof *program->instructions)
               ? program
               : NULL;
}

static struct filter *copy_of(const struct bpf_program *program)
{
    const size_t size = program->length * sizeof *program->instructions;
    struct filter *filter = pages_map(sizeof *filter + size);
    if (filter) {
        filter->program =
            (struct bpf_program){program->length, memcpy(filter + 1, program->instructions, size)};
        return filter;
    }
    /* It has no instructions, and so allows nothing. */
    static struct filter unknown;
    static bool is_taken;
    return __atomic_exchange_n(&is_taken, true, __ATOMIC_RELAXED) ? NULL : &unknown;
}

/* Does now what the filter will forbid. */
static void prepare_for(const struct bpf_program *program)
{
    const uint64_t any = SMALLEST_PAGE;
    if (!bpf_allows(program, SYSTEM_REQUEST(SYS_mmap, 0, any, PROT_READ | PROT_WRITE,
                                            MAP_PRIVATE | MAP_ANONYMOUS, UINT64_MAX)))
        pages_set_aside(MEMORY_AHEAD);
    if (!bpf_allows(program, SYSTEM_REQUEST(SYS_mremap, any, 0, any, MREMAP_MAYMOVE)) ||
        !bpf_allows(program, SYSTEM_REQUEST(SYS_rt_sigprocmask, SIG_BLOCK, 0, any, 8)))
        store_grow_ahead(FILE_AHEAD);
    threads_update_records();
    clocks_update();
}

struct confinement confinement_begin(long number, const long *arguments)
{
    if (!startup_is_done())
        return (struct confinement){0};
    fork_notice();
    if (process_id != (uint32_t)sys(SYS_getpid))
        return (struct confinement){0}; /* A vfork child, in its parent's memory. */
    const struct bpf_program *program = program_in(number, arguments);
    struct confinement change = {.has_begun = true};
    if (program) {
        change.has_stopped_wall = !wall_can_run_under(program) && wall_stop();
        prepare_for(program);
        change.ends_sampling = !bpf_allows(program, SYSTEM_REQUEST(SYS_rt_sigreturn, 0));
    }
    /* No handler could return. Muting can be undone, if the kernel refuses the filter. */
    if (change.ends_sampling && number == SYS_seccomp && arguments[1] & FOR_ALL_THREADS)
        sampler_stop(CPROF_CAUSE_SANDBOX);
    change.has_muted = change.ends_sampling && sampler_mute(true);
    lock_acquire(&changes.lock);
    changes.under_way++;
    /* With mounts of its own, a process can hide the file by mounting over it. */
    changes.keeps_room |=
        number == SYS_setns || (number == SYS_unshare && arguments[0] & CLONE_NEWNS);
    store_reserve_room();
    lock_release(&changes.lock);
    change.filter = program ? copy_of(program) : NULL;
    if (change.filter)
        filter_obey(change.filter, false);
    return change;
}

void confinement_end(struct confinement change, bool succeeded)
{
    if (change.filter && !succeeded)
        filter_withdraw(change.filter);
    if (change.filter && succeeded)
        filters_bequeath(&change.filter->program);
    if (change.has_stopped_wall && succeeded)
        or_relaxed(&stored_writer->flags, CPROF_FILTERED_WALL);
    if (change.has_stopped_wall && !succeeded) {
        const int saved = errno;
        thread_run_unrecorded(wall_start);
        errno = saved;
    }
    if (change.has_muted && !succeeded)
        sampler_mute(false);
    if (change.ends_sampling && succeeded) {
        sampler_stop(CPROF_CAUSE_SANDBOX);
        or_relaxed(&stored_writer->flags, CPROF_FILTERED_SIGNALS);
    }
    if (!change.has_begun)
        return;
    lock_acquire(&changes.lock);
    if (--changes.under_way == 0 && !changes.keeps_room)
        changes.keeps_room = !store_release_room();
    lock_release(&changes.lock);
}
