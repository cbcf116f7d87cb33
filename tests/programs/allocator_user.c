/* Four threads take 1,000 blocks each from allocator.c. Prints how many it gave out in all. */
#include "allocator.h"
#include "support/threading.h"

COUNTED static void *allocates(void *unused)
{
    for (int i = 0; i < 1000; i++) {
        void *volatile block = malloc(100);
        EXPECT(arena_holds(block));
        free(block);
    }
    return unused;
}

int main(void)
{
    static char buffer[BUFSIZ];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    /* Past its first 32 keys, glibc's pthread_setspecific allocates. */
    for (int i = 0; i < 40; i++)
        EXPECT(pthread_key_create(&(pthread_key_t){0}, NULL) == 0);
    run_threads(4, allocates);
    printf("%ld\n", arena_blocks());
    return 0;
}
