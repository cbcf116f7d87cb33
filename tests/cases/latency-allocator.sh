# shellcheck shell=sh
# modes: cc-O2-plain-run
# all-modes: gcc-O2 aarch64-O2
# The allocator can be timed while heap redirects it.

cat >blocks.c <<'END'
#include <stdlib.h>
void *volatile block;
int main(void)
{
    for (int i = 0; i < 100; i++) {
        block = malloc(10);
        free(block);
    }
}
END
build blocks blocks.c
profile CPROF_EVENTS=heap-live CPROF_LATENCY=malloc ./blocks
report --latency
assert_equal allocations "$(query events name=heap-allocations total)" 100
assert_equal 'calls that returned' "$(query functions latency.calls :sum)" 100
assert_equal 'calls that did not' "$(query functions latency.unreturned :sum)" 0
