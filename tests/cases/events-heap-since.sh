# shellcheck shell=sh
# all-modes: cc-O2-pg gcc-O2-sanitized
# Under --since, heap-live is growth, and may be negative.

since() {
    assert_status 0 cprof-report --since before.out --event heap-live "$@" cprof.out
}

program grows_on_request
for freed in 700 9000; do
    profile CPROF_EVENTS=heap-live ./grows_on_request $freed
    peak=$(query events name=heap-peak total)
    cprof-report --since before.out -o merged.cprof cprof.out 2>stderr
    for input in '--since before.out cprof.out' merged.cprof; do
        # shellcheck disable=SC2086 # A list of words.
        report $input
        assert_equal grows "$(figure grows self.heap-live)" 3000
        assert_equal shrinks "$(figure shrinks self.heap-live)" -$freed
        assert_equal steady "$(figure steady self.heap-live)" 0
        assert_equal main "$(figure main total.heap-live)" $((3000 - freed))
        assert_equal 'the whole' "$(query events name=heap-live total)" $((3000 - freed))
        assert_equal "the peak is the whole run's" "$(query events name=heap-peak total)" "$peak"
    done
    assert_note heap-since

    since --format csv
    assert_equal 'who grew comes first' "$(grep -ow 'grows\|shrinks' stdout | xargs)" 'grows shrinks'
    since
    assert_matches stdout '100\.0% +3,000 .* grows'
    assert_matches stdout " -(700|9,000) .* shrinks"
    since --format folded
    assert_equal 'a flame graph has only growth' "$(cat stdout)" 'main;grows 3000'
    since --format callgrind
    assert_matches stdout '^summary: 3000$'
    for how in --call-graph --tree --lines --threads --images '--annotate=*' --format=dot \
        --format=svg --format=html --format=callgrind --format=json; do
        since "$how"
        assert "$how has no wrapped number" test -z "$(grep -E '18,?446,?744|1\.84[0-9]*e|16\.0 EiB' stdout)"
    done
done
