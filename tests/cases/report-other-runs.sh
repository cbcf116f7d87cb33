# shellcheck shell=sh
# The default report is of one run, and says so when others lie beside it.
# modes: cc-O2

program fib
profile ./fib
assert_lacks report.json other-runs
for rank in 1 2 3; do
    assert_status 0 launch "CPROF_OUTPUT=cprof.out.$rank" ./fib
done
cprof-report --format cprof -o cprof.out.merged
echo 'not a profile' >cprof.out.log
report
assert_equal 'calls of one run' "$(figure fib calls)" 21891
assert_note other-runs
assert_contains report.json 'are 3 profiles of other runs'

rm cprof.out.merged cprof.out.log
report cprof.out*
assert_equal 'calls by the advice' "$(figure fib calls)" 87564
assert_lacks report.json other-runs
