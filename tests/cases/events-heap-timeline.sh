# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-sanitized aarch64-O2 musl-O2

# The levels, in order. What libc holds is a few bytes.
levels() {
    query heap_timeline bytes | awk '$1 >= 500000 { print int($1 / 100000) }' | uniq | xargs
}

program holds_for_a_while
for events in heap-live cpu,heap-live; do
    profile CPROF_EVENTS=$events ./holds_for_a_while
    report --timeline cprof.out
    assert_equal "with $events" "$(levels)" '10 30 20'
    assert_status 0 cprof-report --timeline cprof.out
    assert_matches stdout '^ *0\.[0-9]+ +[0-9.]+ +3,000,[0-9]{3}'
done
assert_matches stdout ' 2,000,[0-9]{3} .*% .* main [0-9]+%'

cprof-report -o merged.cprof cprof.out
report --timeline merged.cprof
assert_equal merged "$(levels)" '10 30 20'
report --timeline --since late.out cprof.out
assert_equal --since "$(levels)" 20
# Well within the first level, since levels go by a coarse clock that can lag by several ticks.
report --timeline --during ..0.1 cprof.out
assert_equal 'later levels under --during' "$(query heap_timeline 'bytes~3000???' :count)" 0

echo 'Two processes add up.'
mv cprof.out first.out
profile CPROF_EVENTS=heap-live ./holds_for_a_while
report --timeline first.out cprof.out
assert_between 'their most' "$(query heap_timeline bytes | sort -n | tail -n 1)" 3500000 6001000

profile CPROF_EVENTS=heap-live CPROF_TIMELINE_MB=0 ./holds_for_a_while
report --timeline cprof.out
assert_lacks report.json heap_timeline
