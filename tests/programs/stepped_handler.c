/* The signal handler of stepped.c. */
#include "support/program.h"

#include <signal.h>

void interrupter(int number, siginfo_t *info, void *context);
void (*volatile on_interruption)(void);

LEAF(in_handler)

COUNTED void interrupter(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
    call_times(in_handler, 3);
    on_interruption();
    KEEP();
}
