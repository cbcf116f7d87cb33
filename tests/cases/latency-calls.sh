# shellcheck shell=sh
# modes: cc-O2-plain-run
# all-modes: gcc-O2 gcc-O2-pg clang-O2 gcc-O2-static

program timed_calls
profile 'CPROF_LATENCY= request ,no_such_*' ./timed_calls requests
report --latency
assert_equal calls "$(figure request latency.calls)" 500
# These are elapsed times, which a busy machine can only lengthen.
assert_between median "$(figure request latency.p50)" 0.00097 0.02
assert_between shortest "$(figure request latency.min)" 0.00097 0.0015
assert_between '99th percentile' "$(figure request latency.p99)" 0.039 10
figure request latency >slowest
assert_equal 'slow calls listed' "$(json slowest slowest :count)" 10
assert_between 'the least of them' "$(json slowest slowest @9 seconds)" 0.04 10
assert_contains slowest serve_rare
assert_equal 'other functions timed' "$(query functions 'name=serve_*' latency.calls :sum)" 0
assert_equal 'notes of the glob' "$(query notes 'message~*no_such_*' :count)" 1

echo "Reading the clock is cprof's overhead."
profile CPROF_LATENCY=brief ./timed_calls brief
report --latency
assert_equal 'brief calls' "$(figure brief latency.calls)" 1000000
assert_equal 'rows of the vDSO' "$(query functions 'name~*vdso*' :count)" 0
