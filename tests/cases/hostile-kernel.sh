# shellcheck shell=sh
# all-modes: cc-O1 gcc-O2-pg gcc-O2-static musl-O2

can_confine no-perf || finish

# check [VARIABLE=VALUE] confine RESTRICTION: every call is counted all the same.
check() {
    echo "$*"
    rm -f cprof.out*
    assert_status 0 launch "$@" ./squeezed
    assert_equal output "$(cat stdout)" 'done'
    report
    assert_equal calls "$(query summary.calls)" 33769
    assert_equal call_seqs "$(figure main call_seqs)" 33769
}

program squeezed

check confine no-shared-maps
assert_warning cprof.out

check confine no-fallocate
assert_empty stderr

check confine no-perf confine no-timers
assert_note '*timer*'

check CPROF_HZ=5000 confine no-perf
assert_between 'samples from the timer instead' "$(query events name=cpu samples)" 1 1000

check CPROF_EVENTS=cpu,page-faults confine no-perf
assert_warning page-faults
assert_equal available "$(query events name=page-faults available)" false
assert_equal 'columns' "$(query functions name=main self :keys)" cpu
