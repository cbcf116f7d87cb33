# shellcheck shell=sh
# modes: cc-O2
# A profile that is stored through a filter says no more than the filtered report does.

cat >hidden.c <<'END'
#include "support/program.h"

#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>

static void *other(void *unused)
{
    sigset_t all;
    sigfillset(&all);
    prctl(PR_SET_NAME, "other");
    burn_ms(60);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    burn_ms(100);
    return unused;
}

int main(void)
{
    pthread_t thread;
    burn_ms(60);
    return pthread_create(&thread, NULL, other, NULL) || pthread_join(thread, NULL);
}
END
build hidden hidden.c
profile ./hidden

cprof-report --thread hidden -o thread.cprof 2>/dev/null
report thread.cprof
assert_equal "other threads' unsampled time" "$(query events name=cpu unsampled)" 0

cprof-report --during 0.. -o range.cprof 2>/dev/null
report range.cprof
assert_equal 'calls in a range' "$(query summary.calls)" null
