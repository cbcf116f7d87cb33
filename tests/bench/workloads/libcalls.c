/* libcalls.c: nothing but calls of a cheap function in the C library. Usage: libcalls COUNT. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    pthread_key_t key;
    long unset = 0;
    if (pthread_key_create(&key, NULL) != 0)
        return 1;
    for (long left = argc == 2 ? atol(argv[1]) : 0; left > 0; left--)
        unset += pthread_getspecific(key) == NULL;
    printf("%ld\n", unset);
    return 0;
}
