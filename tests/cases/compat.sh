# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-sanitized
# Profiles from every released version of the format still open whole.

# shellcheck source=tests/compat/figures.sh
. "$ROOT/tests/compat/figures.sh"

for expected in "$ROOT"/tests/compat/*.expected; do
    stored_figures "${expected%.expected}" >figures
    assert_same "$expected" figures
    assert_lacks report.json '"truncated"'
    assert_lacks report.json '"damaged"'
done

report --lines "$ROOT/tests/compat/version-1.cprof"
assert_equal 'calls of fib(25)' "$(figure fib calls)" 242785
assert_equal 'calls of an inlined function' "$(figure twice calls)" 121393
assert_equal 'a library call' "$(figure getpid calls)" 1
assert_equal 'bytes allocated' "$(figure main self.heap-bytes)" 1000
assert_equal 'a block' "$(query lines executions=242786000 :count | sed 's/^[1-9].*/some/')" some

report --latency "$ROOT/tests/compat/version-3.cprof"
assert_equal 'timed calls' "$(figure fib latency.calls)" 1
cprof-report --format folded --event calls "$ROOT/tests/compat/version-3.cprof" >paths 2>stderr
assert_contains paths 'worker;fib;twice 121393'
