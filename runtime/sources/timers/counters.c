#include "sources/timers/counters.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "base/settings.h"
#include "base/system.h"
#include "base/warn.h"
#include "file/store.h"

#define PERF_EVENT(kind, name, form, period, least, type, config) {type, config},
static const struct {
    uint32_t type, config;
} perf_events[CPROF_EVENT_KINDS] = {CPROF_EVENT_TABLE(PERF_EVENT)};

static long signal_on_overflow(int file, int32_t tid)
{
    const struct f_owner_ex owner = {F_OWNER_TID, tid};
    long result = sys(SYS_fcntl, file, F_SETSIG, settings.sampling_signal);
    if (result == 0)
        result = sys(SYS_fcntl, file, F_SETOWN_EX, &owner);
    return result ? result : sys(SYS_fcntl, file, F_SETFL, O_ASYNC);
}

int counter_open(struct counter *counter, enum cprof_event_kind kind, uint64_t period, int32_t tid)
{
    /* Counting in the kernel would interrupt system calls, and signal a program after its exec. */
    const struct perf_request request = {.type = perf_events[kind].type,
                                         .size = sizeof request,
                                         .config = perf_events[kind].config,
                                         .period = period,
                                         .sample_fields = PERF_WITH_PC,
                                         .flags = PERF_NOT_KERNEL | PERF_NOT_HYPERVISOR};
    const int file = (int)sys(SYS_perf_event_open, &request, tid, -1, -1, PERF_CLOSE_ON_EXEC);
    if (file < 0)
        return file;
    long ring = signal_on_overflow(file, tid);
    if (ring == 0)
        ring = sys(SYS_mmap, 0, 2 * getauxval(AT_PAGESZ), PROT_READ | PROT_WRITE, MAP_SHARED, file);
    file_close(file);
    if (ring < 0)
        return ring == -EPERM ? -EAGAIN : (int)ring; /* Here it means too much locked memory. */
    *counter = (struct counter){(struct perf_ring *)ring, period};
    return 0;
}

void counter_close(struct counter *counter)
{
    if (counter->ring)
        pages_unmap(counter->ring, 2 * getauxval(AT_PAGESZ));
    counter->ring = NULL;
}

const char *counter_error_words(int error)
{
    switch (-error) {
    case ENOENT:
    case ENODEV:
    case EOPNOTSUPP:
    case EINVAL:
        return "this machine has no such counter";
    case EACCES:
    case EPERM:
        return "perf_event_open is not permitted (see kernel.perf_event_paranoid)";
    case ENOSYS:
        return "this kernel has no perf_event_open";
    default:
        return error_words(error);
    }
}

uintptr_t counter_next_overflow(const struct counter *counter)
{
    struct perf_ring *ring = counter->ring;
    if (!ring)
        return 0;
    const uint64_t page = getauxval(AT_PAGESZ), last_word = page / sizeof(uint64_t) - 1;
    const uint64_t *words = (const uint64_t *)((const uint8_t *)ring + page);
    while (ring->tail < load_published(&ring->head)) {
        const uint64_t at = ring->tail / sizeof(uint64_t), header = words[at & last_word];
        const uint64_t pc = words[(at + 1) & last_word], lost = words[(at + 2) & last_word];
        publish(&ring->tail, ring->tail + (header >> 48));
        if ((uint32_t)header == PERF_SAMPLE && pc)
            return pc;
        if ((uint32_t)header == PERF_LOST)
            store_loss(CPROF_LOSS_SIGNAL_BLOCKED, lost);
    }
    return 0;
}
