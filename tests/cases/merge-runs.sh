# shellcheck shell=sh
# modes: cc-O2
# all-modes: clang-O2 gcc-O2-pg gcc-O2-sanitized

program iterations
for count in 100 200 300; do
    assert_status 0 launch CPROF_OUTPUT=runs/ CPROF_HZ=$count ./iterations $count
done
echo 'Not every file here is a profile.' >runs/log
report runs
assert_counts <<END
main 3 1203
iterate 600 1200
check 600 600
END

echo 'A merged profile says the same, needs no binary, and merges again.'
report --call-sites --tree --lines runs
mv report.json direct.json
cprof-report --format cprof -o once.cprof runs
mkdir moved
mv iterations moved/
report --call-sites --tree --lines once.cprof
assert_same direct.json report.json
cprof-report --format cprof -o twice.cprof once.cprof
assert 'merging again changes nothing' cmp once.cprof twice.cprof

echo 'A program that has moved is missed, until it is named.'
report runs
assert_note image-missing
assert_equal 'calls without names' "$(query summary.calls)" 1203
report moved/iterations runs once.cprof
assert_equal 'both kinds together' "$(figure check calls)" 1200

echo 'Another build of the same source shares its rows.'
cp "$PROGRAMS/iterations.c" moved/
build second moved/iterations.c -DEXTRA_CALL
assert_status 0 launch ./second 50
report once.cprof cprof.out
assert_counts <<END
main 4 1354
iterate 650 1350
check 650 650
recheck 50 50
END

echo 'A damaged file among many is named.'
dd if=cprof.out of=runs/stump bs=100 count=1 2>/dev/null
assert_status 1 cprof-report runs
assert_contains stderr runs/stump
dd if=once.cprof of=runs/stump bs=32 count=$(($(wc -c <once.cprof) / 32 - 1)) 2>/dev/null
report runs
assert_contains report.json 'runs/stump ends early'
