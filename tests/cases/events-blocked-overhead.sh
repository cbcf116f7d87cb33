# shellcheck shell=sh
# modes: cc-O2
# The runtime's own waits are overhead, and not the program's.

program snapshots_beside_thread
profile CPROF_EVENTS=wall CPROF_HZ=1000 ./snapshots_beside_thread
cprof-report --blocked >text
assert_contains text nanosleep
assert_equal 'waits of main on a futex' "$(grep -c ' futex .* main$' text)" 0
