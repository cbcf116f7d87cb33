/* Stops at every instruction of varied code, unwinds, and compares with the true chain of callers.
 * Prints, for each kind of code, how many stops there were and at how many the chain was wrong.
 *
 * On x86-64 the trap flag stops it, and the truth comes from watching each call and return.
 * Elsewhere a fast timer does, and the chain must lead through `drive` to the stack's end. */
#include "support/stepping.h"
#include "support/unwinder_host.h"

#include <sys/auxv.h>
#include <sys/time.h>

long run_shapes(long n);

struct call {
    uintptr_t slot, return_address;
};

static struct address_range own_stack;
static struct call open_calls[256];
static size_t open_count;
static uintptr_t driver_return;
static volatile long stops, wrong;
static volatile bool is_driving;

static bool finds_callers(const ucontext_t *context)
{
    struct unwind_cursor cursor;
    struct unwind_frame frame;
    enum unwind_result result;
    unwind_from_signal(&cursor, context, own_stack);
    size_t left = open_count;
    bool passed_driver = false;
    while ((result = unwind_step(&cursor, &frame)) == UNWIND_STEPPED) {
        if (left > 0) {
            const struct call call = open_calls[--left];
            if (cursor.pc != call.return_address || frame.return_slot != call.slot)
                return false;
        } else if (open_count && !passed_driver && cursor.pc != driver_return) {
            return false;
        }
        passed_driver |= cursor.pc == driver_return;
    }
    return passed_driver && result == UNWIND_OUTERMOST;
}

static void check(const ucontext_t *context)
{
    stops++;
    if (!finds_callers(context) && wrong++ < 5) {
        const uintptr_t pc = arch_registers(context).pc;
        const cprof_module_id id = module_at(pc);
        fprintf(stderr, "wrong at %#lx in module %d\n", pc - module_facts(id)->bias, id);
    }
}

#ifdef __x86_64__
static uintptr_t last_pc, last_sp;

static void on_stop(int number, siginfo_t *info, void *saved)
{
    (void)number, (void)info;
    ucontext_t *context = saved;
    const struct registers at = arch_registers(context);
    while (open_count && open_calls[open_count - 1].slot < at.sp)
        open_count--;
    const uintptr_t top = *(const uintptr_t *)at.sp;
    if (at.sp == last_sp - sizeof top && top - last_pc - 2 < 8 && at.pc != top)
        open_calls[open_count++] = (struct call){at.sp, top};
    last_pc = at.pc;
    last_sp = at.sp;
    if (is_driving)
        check(context);
    else
        context->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
}

/* The kernel clears the trap flag for a handler, and gives it a frame without a call. */
#define FOLLOW_HANDLER(context)                                                                    \
    do {                                                                                           \
        greg_t *pc = &((ucontext_t *)(context))->uc_mcontext.gregs[REG_RIP];                       \
        const uintptr_t *slot = (uintptr_t *)(context)-1;                                          \
        open_calls[open_count++] = (struct call){(uintptr_t)pc, (uintptr_t)*pc};                   \
        open_calls[open_count++] = (struct call){(uintptr_t)slot, *slot};                          \
        START_STEPPING();                                                                          \
    } while (0)

enum { STOP_SIGNAL = SIGTRAP, FEWEST_STOPS = 1 };
#else
static void on_stop(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    if (is_driving)
        check(context);
    static uint64_t seed;
    const struct itimerval once = {.it_value = {0, 150 + random_below(&seed, 300)}};
    EXPECT(setitimer(ITIMER_REAL, &once, NULL) == 0);
}

#define FOLLOW_HANDLER(context) ((void)(context))

enum { STOP_SIGNAL = SIGALRM, FEWEST_STOPS = 600 };
#endif

COUNTED static void drive(const char *name, void (*work)(void))
{
    driver_return = arch_plain_address((uintptr_t)__builtin_return_address(0));
    stops = wrong = 0;
    is_driving = true;
    START_STEPPING();
    do
        work();
    while (stops < FEWEST_STOPS);
    is_driving = false;
    KEEP();
    printf("%s %ld %ld\n", name, stops, wrong);
}

static void shapes(void)
{
    EXPECT(run_shapes(4) != 0);
}

static int compare(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* Through the PLT, the lazy binder and the vDSO, and back from the C library. */
static void library(void)
{
    char words[][4] = {"d", "b", "e", "a", "c"};
    qsort(words, 5, sizeof *words, compare);
    EXPECT(words[0][0] == 'a' && clock_us(CLOCK_MONOTONIC) > 0);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    FOLLOW_HANDLER(context);
    shapes();
    KEEP();
}

static void handler(void)
{
    EXPECT(kill(getpid(), SIGUSR1) == 0);
}

#ifdef __GLIBC__
static void coroutine_body(void)
{
    drive("coroutine", shapes);
    KEEP();
}

static void run_coroutine(void)
{
    static char stack[1 << 18];
    ucontext_t caller, coroutine;
    EXPECT(getcontext(&coroutine) == 0);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, coroutine_body, 0);
    EXPECT(swapcontext(&caller, &coroutine) == 0);
}
#else
#define run_coroutine() KEEP()
#endif

int main(void)
{
    host_list_modules();
    own_stack.end = getauxval(AT_RANDOM);
    own_stack.start = own_stack.end - (1 << 20);
    struct sigaction handling = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
    EXPECT(sigaction(SIGUSR1, &handling, NULL) == 0);
    handling.sa_sigaction = on_stop;
    handling.sa_flags |= SA_RESTART;
    sigfillset(&handling.sa_mask);
    EXPECT(sigaction(STOP_SIGNAL, &handling, NULL) == 0);
    if (STOP_SIGNAL == SIGALRM)
        EXPECT(raise(SIGALRM) == 0);
    drive("shapes", shapes);
    drive("library", library);
    drive("handler", handler);
    run_coroutine();
}
