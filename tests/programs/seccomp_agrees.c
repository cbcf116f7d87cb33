/* Gives random filters to the kernel and to the runtime's interpreter, which must agree. */
#include "base/bpf.h"
#include "support/process.h"
#include "support/seccomp.h"

#include <sys/prctl.h>

enum { FILTERS = 300, STEPS = 16, TRIES = 20, GUARD = 3 + 2 * 2 };

static uint64_t seed = 1;

static uint32_t any_word(void)
{
    return (uint32_t)random_below(&seed, 4) << (random_below(&seed, 4) ? 0 : 30) |
           (uint32_t)random_below(&seed, 4);
}

static struct bpf_instruction any_step(int steps_left)
{
    static const uint16_t arithmetic[] = {0x04, 0x14, 0x24, 0x44, 0x54, 0xa4};
    const uint16_t source = (uint16_t)(8 * random_below(&seed, 2));
    const uint8_t near = (uint8_t)random_below(&seed, steps_left < 3 ? steps_left : 3);
    switch (random_below(&seed, 9)) {
    case 0: /* The architecture, or half of an argument. */
        return (struct bpf_instruction){
            LOAD_WORD, 0, 0,
            near ? ARGUMENTS_OFFSET + 4U * (uint32_t)random_below(&seed, 12) : ARCHITECTURE_OFFSET};
    case 1: /* Loads of a constant, a scratch word or the length, into either register. */
        return (struct bpf_instruction){
            (uint16_t)((const int[]){0, 0x60, 0x80}[random_below(&seed, 3)] | source / 8), 0, 0,
            near % 2};
    case 2: /* Stores, transfers and negation. */
        return (struct bpf_instruction){
            (const uint16_t[]){2, 3, 7, 0x87, 0x84}[random_below(&seed, 5)], 0, 0, near % 2};
    case 3: /* Division and shifts. */
        return (struct bpf_instruction){
            (const uint16_t[]){0x34, 0x64, 0x74}[random_below(&seed, 3)], 0, 0, 1U + near};
    case 4:
    case 5:
        return (struct bpf_instruction){arithmetic[random_below(&seed, 6)] | source, 0, 0,
                                        any_word()};
    case 6:
        return (struct bpf_instruction){0x05, 0, 0, near};
    default:
        return (struct bpf_instruction){(uint16_t)(0x15 + 0x10 * random_below(&seed, 4)) | source,
                                        near, (uint8_t)random_below(&seed, steps_left), any_word()};
    }
}

/* Returns how many of the calls were allowed. */
static int compare(const struct bpf_program *program)
{
    EXPECT(prctl(PR_SET_SECCOMP, FILTER_MODE, program) == 0);
    int allowed = 0;
    for (int i = 0; i < TRIES; i++) {
        struct system_request request = {.number = SYS_getppid};
        uint64_t *a = request.arguments;
        for (int j = 0; j < 6; j++)
            a[j] = (uint64_t)any_word() << 32 | any_word();
        const bool by_kernel = syscall(SYS_getppid, a[0], a[1], a[2], a[3], a[4], a[5]) > 0;
        EXPECT(bpf_allows(program, &request) == by_kernel);
        allowed += by_kernel;
    }
    return allowed;
}

int main(void)
{
    EXPECT(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    int allowed = 0;
    for (int i = 0; i < FILTERS; i++) {
        /* Other calls pass, and the scratch words and X start with a value. */
        struct bpf_instruction steps[GUARD + STEPS + 3] = {{LOAD_WORD, 0, 0, NUMBER_OFFSET},
                                                           {JUMP_IF_EQUAL, 1, 0, SYS_getppid},
                                                           {RETURN, 0, 0, ALLOW},
                                                           {2, 0, 0, 0},
                                                           {LOAD_WORD, 0, 0, ARGUMENTS_OFFSET},
                                                           {2, 0, 0, 1},
                                                           {7, 0, 0, 0}};
        for (int j = 0; j < STEPS; j++)
            steps[GUARD + j] = any_step(STEPS - j);
        steps[GUARD + STEPS] = (struct bpf_instruction){0x45, 0, 1, 1U << random_below(&seed, 2)};
        steps[GUARD + STEPS + 1] = (struct bpf_instruction){RETURN, 0, 0, ALLOW};
        steps[GUARD + STEPS + 2] = (struct bpf_instruction){RETURN, 0, 0, FAIL_WITH | EPERM};
        if (fork() == 0)
            _exit(compare(&(struct bpf_program){GUARD + STEPS + 3, steps}));
        int status = 0;
        EXPECT(wait(&status) > 0 && WIFEXITED(status) && WEXITSTATUS(status) <= TRIES);
        allowed += WEXITSTATUS(status);
    }
    printf("%d\n", 100 * allowed / (FILTERS * TRIES));
    return 0;
}
