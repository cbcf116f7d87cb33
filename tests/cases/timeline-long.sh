# shellcheck shell=sh
# all-modes: cc-O2
# A real run that outgrows its megabyte.

need_perf_events
program phases
profile CPROF_HZ=50000 CPROF_TIMELINE_MB=0 ./phases 100
without=$(wc -c <cprof.out)
profile CPROF_HZ=50000 ./phases 1500
read -r middle _ <stdout
early=$(figure early total.cpu)
assert_between 'bytes for the timeline' "$(($(wc -c <cprof.out) - without))" 0 1500000
report --during "..$middle"
assert_between 'the first phase over its whole' "$(calculate "$(figure early total.cpu) / $early")" 0.95 1.05
assert_equal 'rows for the second' "$(query functions name=late :count)" 0
