/* Unwinds from random registers over random stacks, which lie between unreadable pages, while
 * another thread loads and unloads the library that many of their words point into. */
#include "support/unwinder_host.h"

#include <dlfcn.h>
#include <pthread.h>

enum { PAGE = 65536, WORDS = 512 };

static volatile bool finished;
static const char *library_path;

static void *load_and_unload(void *unused)
{
    while (!finished) {
        void *library = dlopen(library_path, RTLD_NOW);
        EXPECT(library && dlclose(library) == 0);
        __atomic_fetch_add(&modules_generation, 1, __ATOMIC_RELAXED);
    }
    return unused;
}

static uintptr_t random_word(uint64_t *seed, const uintptr_t *stack)
{
    const struct cprof_module *module =
        module_facts((cprof_module_id)(1 + random_below(seed, host_count)));
    switch (random_below(seed, 8)) {
    case 0:
        return *seed;
    case 1:
    case 2: /* Some are just outside it. */
        return (uintptr_t)stack + 8 * (uintptr_t)random_below(seed, WORDS + 32) - 64;
    default:
        return module->start + (uintptr_t)random_below(seed, (int)(module->end - module->start));
    }
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    library_path = argv[1];
    host_list_modules();
    uint8_t *pages = mmap(NULL, 3 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(pages != MAP_FAILED && mprotect(pages + PAGE, PAGE, PROT_READ | PROT_WRITE) == 0);
    uintptr_t *stack = (uintptr_t *)(pages + 2 * PAGE) - WORDS;
    void *library = dlopen(library_path, RTLD_NOW);
    host_list_modules();
    EXPECT(library && host_count > host_lasting && dlclose(library) == 0);
    /* Without this call, which emulators lack, a library must not go while it is being read. */
    pthread_t loader;
    const bool may_race = arch_syscall(SYS_process_vm_readv, getpid(), 0, 0, 0, 0, 0) == 0;
    EXPECT(!may_race || pthread_create(&loader, NULL, load_and_unload, NULL) == 0);

    uint64_t seed = 1;
    long steps = 0;
    for (int round = 0; round < 20000; round++) {
        for (int i = 0; round % 50 == 0 && i < WORDS; i++)
            stack[i] = random_word(&seed, stack);
        const struct registers at = {.pc = random_word(&seed, stack),
                                     .sp = (uintptr_t)&stack[random_below(&seed, WORDS)],
                                     .fp = random_word(&seed, stack)};
        const struct address_range known = {(uintptr_t)stack, (uintptr_t)(stack + WORDS)};
        struct unwind_cursor cursor;
        struct unwind_frame frame;
        unwind_from_call(&cursor, &at, round % 2 ? known : (struct address_range){0, 0});
        cursor.is_interrupted = round % 3 == 0;
        for (int depth = 0; unwind_step(&cursor, &frame) == UNWIND_STEPPED; depth++, steps++)
            EXPECT(depth < WORDS + 200);
    }
    finished = true;
    EXPECT(!may_race || pthread_join(loader, NULL) == 0);
    printf("%ld\n", steps);
}
