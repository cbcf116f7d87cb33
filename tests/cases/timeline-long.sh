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

echo 'A sum of many keeps no more of their timelines than of one, and is still right.'
cprof-report -o one.cprof
mkdir many
for copy in 1 2 3 4 5 6 7 8; do cp cprof.out many/$copy; done
cprof-report -o many.cprof many
assert_between "size over one's" "$(calculate "$(wc -c <many.cprof) / $(wc -c <one.cprof)")" 0.3 2.5
report --during "..$middle" many.cprof
assert_between 'the first phase of each' "$(calculate "$(figure early total.cpu) / 8 / $early")" 0.9 1.1
assert_note timeline-thinned
