# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-pg gcc-O2-run gcc-O2-static gcc-O2-archive musl-O2

program takes_sigprof
assert_status 0 launch ./takes_sigprof
report
assert_equal "cprof's signals in the program's handler" "$(cat stdout)" 0
assert_equal calls "$(arc after leaf calls)" 1000
assert_between 'time before' "$(figure before total.cpu)" 0.03 0.09
assert_between 'time owned up to' "$(query events name=cpu unsampled)" 0.16 0.25
assert_note '*signal*'

for name in USR1 ' sigvtalrm ' ${ALL:+SIGRTMIN+3 12}; do
    profile "CPROF_SIGNAL=$name" ./takes_sigprof
    assert_equal "strays with $name" "$(cat stdout)" 0
    assert_between "time with $name" "$(figure after total.cpu)" 0.16 0.24
done
