/* While it is being sampled, no system call is interrupted and errno never changes. */
#include "support/threading.h"

#include <poll.h>

COUNTED static void keeps_errno(void)
{
    errno = EDOM;
    burn_ms(1);
    EXPECT(*(volatile int *)&errno == EDOM);
}

COUNTED static void *alternates(void *unused)
{
    for (int round = 0; round < 60; round++) {
        keeps_errno();
        EXPECT(poll(NULL, 0, 1) == 0);
        sleep_ms(1);
        /* Mostly system time, so that samples fall due inside the call. */
        for (int i = 0; i < 2000; i++)
            EXPECT(poll(NULL, 0, 0) == 0);
    }
    return unused;
}

int main(void)
{
    EXPECT(errno == 0);
    pthread_t other = start_thread(alternates, NULL, 0);
    alternates(NULL);
    join_thread(other);
    return 0;
}
