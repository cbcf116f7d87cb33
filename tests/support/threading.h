/* threading.h: threads for the programs that tests profile. Nothing here has hooks. */
#pragma once
#include "program.h"

#include <pthread.h>

typedef void *thread_body(void *);

/* A `stack_size` of 0 is the default. */
HELPER pthread_t start_thread(thread_body *body, void *argument, size_t stack_size)
{
    pthread_attr_t attributes;
    pthread_t thread;
    EXPECT(pthread_attr_init(&attributes) == 0);
    EXPECT(stack_size == 0 || pthread_attr_setstacksize(&attributes, stack_size) == 0);
    EXPECT(pthread_create(&thread, &attributes, body, argument) == 0);
    pthread_attr_destroy(&attributes);
    return thread;
}

HELPER void *join_thread(pthread_t thread)
{
    void *result = NULL;
    EXPECT(pthread_join(thread, &result) == 0);
    return result;
}

/* Runs them all at once. */
HELPER void run_threads(long count, thread_body *body)
{
    pthread_t threads[1000];
    EXPECT(count <= 1000);
    for (long i = 0; i < count; i++)
        threads[i] = start_thread(body, NULL, (size_t)256 * 1024);
    for (long i = 0; i < count; i++)
        join_thread(threads[i]);
}
