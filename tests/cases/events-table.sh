# shellcheck shell=sh
# The runtime, both tools and their documentation agree on the events.

program fib
profile ./fib
assert_status 2 cprof-run --events none true
events=$(sed -n 's/.*choose from //p' stderr | tr -d ,)
assert_equal 'the order, which numbers them in a file' "$(echo "$events" | cut -d ' ' -f 1-8)" \
    'cpu wall heap page-faults cycles instructions cache-misses branch-misses'

cprof-run --help >help
for event in $events; do
    launch "CPROF_EVENTS=$event" ./fib >stdout 2>stderr
    assert_lacks stderr CPROF_EVENTS=
    report --events "$event"
    columns=$event
    [ "$event" != heap ] || columns='heap-bytes heap-allocations'
    [ "$event" != heap-live ] || report --events heap-live,heap-peak
    [ "$event" != heap-live ] || columns='heap-live heap-peak'
    assert_equal columns "$(query events name | xargs)" "$columns"
    for text in help "$ROOT/include/cprof.3" "$ROOT/include/cprof.5" \
        "$ROOT/tools/run/cprof-run.1" "$ROOT/tools/install/completion.bash"; do
        assert_contains "$text" "$event"
    done
done

for limit in page-faults:2 cycles:100000 instructions:100000 cache-misses:1000 branch-misses:1000; do
    event=${limit%:*} least=${limit#*:}
    assert_status 2 cprof-run --events "$event:$((least - 1))" true
    assert_matches stderr "period of $event must be a whole number from $least\$"
    launch "CPROF_EVENTS=$event:$((least - 1))" ./fib >stdout 2>stderr
    assert_warning " ${event}[:N] (N from $least),"
    launch "CPROF_EVENTS=$limit" ./fib >stdout 2>stderr
    assert_lacks stderr CPROF_EVENTS=
done
