/* Reads its call-sequence number, and saves the profile in the middle of an open call. */
#include "support/program.h"

#include <cprof.h>

LEAF(warm_up)
LEAF(request)

COUNTED static void serve(void)
{
    call_times(warm_up, 10);
    call_times(request, 2);
    EXPECT(cprof_call_seq() == 14);
    EXPECT(cprof_snapshot("warm") == 0);
    call_times(request, 30);
    EXPECT(cprof_call_seq() == 44);
}

int main(void)
{
    EXPECT(cprof_call_seq() == 1);
    EXPECT(cprof_snapshot("warm") == 0);
    serve();
    EXPECT(cprof_snapshot("no/such/place") == -1 && errno == ENOENT);
    /* Whatever this answers, it must not damage the live profile. */
    (void)cprof_snapshot("cprof.out");
    request();
    return 0;
}
