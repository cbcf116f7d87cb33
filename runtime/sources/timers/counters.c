#include "sources/timers/counters.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "base/descriptors.h"
#include "base/settings.h"
#include "base/text.h"
#include "base/warn.h"
#include "sample/unsampled.h"

/* A period that suits a loop's length finds the same point of it every time, so none lasts long.
 * But a new one takes a new counter, which must not come to a noticeable part of the run. */
enum { RENEW_AFTER_OVERFLOWS = 4, RENEW_AFTER_NS = 20000000 };
enum { LONGEST_WAIT_FOR_HARDWARE_NS = 50000000 };

/* A counter would then report addresses in valgrind's own code, not the program's. */
static bool is_under_valgrind;

#define PERF_EVENT(kind, name, form, period, least, type, config) {type, config},
static const struct {
    uint32_t type, config;
} perf_events[CPROF_EVENT_KINDS] = {CPROF_EVENT_TABLE(PERF_EVENT)};

static const struct core_kinds any_core = {.count = 1};
static struct core_kinds core_kinds;

static bool is_hardware(enum cprof_event_kind kind)
{
    return event_type(kind)->default_period && perf_events[kind].type == PERF_HARDWARE;
}

void counters_start(void)
{
    const char *preloaded = environment_value(span_of("LD_PRELOAD"));
    for (struct span rest = span_of(preloaded ? preloaded : ""); rest.length;) {
        span_split(&rest, '/');
        is_under_valgrind |= span_skip(&rest, "vgpreload_core-");
    }
    for (enum cprof_event_kind kind = 0; kind < CPROF_EVENT_KINDS; kind++)
        if (event_wanted(kind) && is_hardware(kind) && !core_kinds.count)
            core_kinds = core_kinds_find("/sys/bus/event_source/devices");
}

static bool is_prime(uint64_t number)
{
    for (uint64_t factor = 2; factor * factor <= number; factor++)
        if (number % factor == 0)
            return false;
    return true;
}

/* Within an eighth of what was asked for. Hardware has jitter enough of its own. A small period is
 * kept prime, since any other shares a factor with the lengths of many loops. */
static uint64_t jittered_period(const struct counter_request *request)
{
    enum { SMALL = 10000 };
    const uint64_t spread = request->period / 8;
    for (int tries = 0; tries < 16 && spread && !is_hardware(request->kind); tries++) {
        const uint64_t period = request->period - spread + random_u64() % (2 * spread + 1);
        if (request->period >= SMALL || is_prime(period))
            return period;
    }
    return request->period;
}

static long signal_on_overflow(int file, const struct counter_request *request)
{
    const struct f_owner_ex owner = {F_OWNER_TID, request->tid};
    long result = sys(SYS_fcntl, file, F_SETSIG, request->signal);
    if (result == 0)
        result = sys(SYS_fcntl, file, F_SETOWN_EX, &owner);
    return result ? result : sys(SYS_fcntl, file, F_SETFL, O_ASYNC);
}

static int open_ring(struct ring *ring, const struct counter_request *request, uint32_t pmu_type)
{
    /* Counting in the kernel would interrupt system calls. Apple's processors cannot count in a
     * virtual machine's guest, and refuse a request that does not say so. */
    const struct perf_request attributes = {
        .type = perf_events[request->kind].type,
        .size = sizeof attributes,
        .config = (uint64_t)pmu_type << PERF_PMU_SHIFT | perf_events[request->kind].config,
        .period = jittered_period(request),
        .sample_fields = PERF_WITH_PC,
        .flags = PERF_NOT_KERNEL | PERF_NOT_HYPERVISOR | PERF_NOT_GUEST};
    const size_t page_size = getauxval(AT_PAGESZ);
    const int file =
        (int)sys(SYS_perf_event_open, &attributes, request->tid, -1, -1, PERF_CLOSE_ON_EXEC);
    if (file < 0)
        return file;
    long page = signal_on_overflow(file, request);
    if (page == 0)
        page = sys(SYS_mmap, 0, 2 * page_size, PROT_READ | PROT_WRITE, MAP_SHARED, file);
    file_close(file);
    if (page < 0)
        return page == -EPERM ? -EAGAIN : (int)page;
    *ring = (struct ring){.page = (struct perf_page *)page,
                          .page_size = page_size,
                          .period = attributes.period,
                          .longest_throttle = request->tick};
    return 0;
}

/* One kind of core is enough: time on the others then shows as missed. */
static int open_rings(struct counter *counter, const struct core_kinds *kinds)
{
    int error = 0;
    for (size_t i = 0; i < kinds->count; i++) {
        error =
            open_ring(&counter->rings[counter->ring_count], &counter->request, kinds->pmu_types[i]);
        counter->ring_count += !error;
    }
    return counter->ring_count ? 0 : error;
}

static long open_on_all_cores(void *argument)
{
    struct counter *counter = argument;
    /* Older kernels for ARM have several PMUs, but no way to name one. */
    if (is_hardware(counter->request.kind) && core_kinds.count > 1 &&
        open_rings(counter, &core_kinds) == 0)
        return 0;
    return open_rings(counter, &any_core);
}

int counter_open(struct counter *counter, const struct counter_request *request)
{
    *counter = (struct counter){.request = *request,
                                .opened_at = clock_ns(thread_cpu_clock(request->tid))};
    return is_under_valgrind ? -EOPNOTSUPP : (int)with_own_descriptors(open_on_all_cores, counter);
}

static void book_missed(struct counter *counter)
{
    const struct coverage coverage = ring_coverage(counter->rings, counter->ring_count);
    uint64_t throttled_ns = 0;
    for (size_t i = 0; i < counter->ring_count; i++)
        throttled_ns += counter->rings[i].throttled_ns;
    if (coverage.missed_events <= counter->missed_booked)
        return;
    unsampled_add(counter->request.kind,
                  throttled_ns > coverage.missed_ns / 2 ? CPROF_CAUSE_THROTTLED
                                                        : CPROF_CAUSE_MULTIPLEXED,
                  coverage.missed_events - counter->missed_booked);
    counter->missed_booked = coverage.missed_events;
}

/* With nothing counted there is no rate to estimate from. */
static bool never_had_hardware(const struct counter *counter)
{
    return is_hardware(counter->request.kind) &&
           !ring_coverage(counter->rings, counter->ring_count).counted_ns &&
           clock_ns(thread_cpu_clock(counter->request.tid)) >
               counter->opened_at + LONGEST_WAIT_FOR_HARDWARE_NS;
}

void counter_close(struct counter *counter)
{
    if (counter->ring_count && never_had_hardware(counter))
        unsampled_no_counter(counter->request.kind, -EBUSY);
    for (size_t i = 0; i < counter->ring_count; i++)
        pages_unmap(counter->rings[i].page, 2 * counter->rings[i].page_size);
    counter->ring_count = 0;
}

void counter_maintain(struct counter *counter, uint64_t cpu_ns)
{
    if (counter->request.kind != CPROF_EVENT_CPU) /* Its gaps show in the thread's ledger. */
        book_missed(counter);
    if (is_hardware(counter->request.kind) || counter->rings->overflows < RENEW_AFTER_OVERFLOWS ||
        cpu_ns < counter->opened_at + RENEW_AFTER_NS)
        return;
    /* It has just overflowed, so next to nothing is lost with it. */
    struct counter fresh;
    if (counter_open(&fresh, &counter->request) == 0) {
        counter_close(counter);
        *counter = fresh;
    } else {
        counter->opened_at = cpu_ns + 100 * (uint64_t)RENEW_AFTER_NS;
    }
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
    case EAGAIN:
        return "counters need locked memory (see ulimit -l and kernel.perf_event_mlock_kb)";
    case EADDRINUSE:
        return "the program handles SIGURG, and a counter cannot send a real-time CPROF_SIGNAL";
    default:
        return error_words(error);
    }
}
