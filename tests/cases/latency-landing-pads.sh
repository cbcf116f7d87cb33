# shellcheck shell=sh
# modes: cc-O2-plain-run
# all-modes: clang-O2-plain-run gcc-O2-pg aarch64-O2-pg
# A function with a destructor to run is timed, though a landing pad leaves its return no padding.

cat >cleans.cc <<'END'
#include "support/program.h"

static volatile int cleanups;

struct guard {
    ~guard() { cleanups = cleanups + 1; }
};

COUNTED static void check(int number)
{
    if (number % 4 == 0)
        throw number;
}

extern "C" COUNTED void cleans(int number)
{
    guard on_every_way_out;
    check(number);
}

int main()
{
    void (*volatile pointer)(int) = cleans;
    int caught = 0;
    for (int i = 0; i < 100; i++) {
        try {
            pointer(i);
        } catch (int) {
            caught++;
        }
    }
    EXPECT(caught == 25 && cleanups == 100);
}
END
build cleans cleans.cc
profile CPROF_LATENCY=cleans ./cleans
report --latency
assert_equal 'calls that returned' "$(figure cleans latency.calls)" 75
assert_equal 'calls that threw' "$(figure cleans latency.unreturned)" 25
assert_equal 'notes of tail calls' "$(query notes code=latency-tail-calls :count)" 0
