# shellcheck shell=sh
# all-modes: cc-O1 gcc-O1-pg-run gcc-O1-static musl-O1

can_confine no-perf || finish

# check POLICY COMPUTES CALLS [VARIABLE=VALUE...]: it runs on, and every call is counted.
check() {
    policy=$1 computes=$2 calls=$3
    shift 3
    echo "$policy $*"
    rm -f cprof.out*
    profile "$@" ./sandboxed "$policy"
    assert_equal calls "$(figure compute calls)" "$computes"
    assert_equal 'all calls' "$(query summary.calls)" $((1001 + computes + calls))
}

assert_sampled() {
    assert_between 'time sampled in the sandbox' "$(figure compute self.cpu)" 0.01 100
}

program sandboxed

check refused 1 32768
assert_equal 'notes of a sandbox' "$(query notes code=sandboxed :count)" 0
assert_sampled

check strict 1 32768
assert_sampled
assert_note sandboxed
assert_between 'elapsed time' "$(query summary.wall_seconds)" 0 100

check strict 1 32768 CPROF_LATENCY=early,compute
assert_equal 'calls timed before the sandbox' "$(figure early latency.calls)" 1000
assert_contains report.json 'and timed calls, leave out'
assert_contains report.json 'the sandbox hid the clock'
check no-tsc 1 32768 CPROF_LATENCY=compute
assert_equal 'calls timed by system call' "$(figure compute latency.calls)" 1

check no-signals 1 32768
assert_contains report.json 'Sampling stopped'

check server 2 $((2 * 32768))
assert_equal processes "$(query processes ended=exit :count)" 2
assert_contains report.json timer_create
assert_sampled

check threads 2 $((1 + 32768))
assert_sampled
if mode_has static; then events=cpu,wall; else events=cpu,wall,heap; fi
check threads 2 $((1 + 32768)) CPROF_EVENTS=$events CPROF_HZ=2000
assert_contains report.json 'The wall event stopped'
check server 2 $((2 * 32768)) CPROF_EVENTS=cpu,wall
check refused 1 32768 CPROF_EVENTS=cpu,wall
assert_between 'wall time after a refusal' "$(figure compute total.wall)" 0.01 100

check exec 1 $((1001 + 32768))
assert_contains report.json timer_create
