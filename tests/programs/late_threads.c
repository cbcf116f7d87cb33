/* Threads whose only hooks run in the last round of destructors, so that nothing tells of their
 * end. The stack of each is unmapped once it has gone. */
#include "support/program.h"

#include <limits.h>
#include <pthread.h>
#include <sys/mman.h>

enum { THREADS = 1200, STACK_SIZE = 1 << 18 };

static pthread_key_t key;

LEAF(leaf)

COUNTED static void late(void)
{
    call_times(leaf, 10);
}

UNCOUNTED static void key_destructor(void *rounds)
{
    if ((uintptr_t)rounds < PTHREAD_DESTRUCTOR_ITERATIONS)
        EXPECT(pthread_setspecific(key, (char *)rounds + 1) == 0);
    else
        call_times(late, 4);
}

UNCOUNTED static void *worker(void *first_round)
{
    EXPECT(pthread_setspecific(key, first_round) == 0);
    return NULL;
}

int main(void)
{
    EXPECT(pthread_key_create(&key, key_destructor) == 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_t thread;
        pthread_attr_t attributes;
        void *stack =
            mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        EXPECT(stack != MAP_FAILED && pthread_attr_init(&attributes) == 0);
        EXPECT(pthread_attr_setstack(&attributes, stack, STACK_SIZE) == 0);
        EXPECT(pthread_create(&thread, &attributes, worker, (void *)1) == 0);
        EXPECT(pthread_join(thread, NULL) == 0 && munmap(stack, STACK_SIZE) == 0);
    }
    return 0;
}
