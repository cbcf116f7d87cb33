# shellcheck shell=sh
# The runner and the JSON reader must be able to fail.

mkdir -p tree/tests/cases
cp -R "$ROOT/tests/run" "$ROOT/tests/lib.sh" "$ROOT/tests/support" tree/tests
add_case() {
    printf '%s\n' "$2" >"tree/tests/cases/$1.sh"
}
add_case good 'assert_between half 0.5 0 1'
add_case bad-equal 'assert_equal sum 1 2; assert_equal sum 1 1'
add_case bad-number 'assert_between unknown null 0 1'
add_case bad-status 'assert_status 0 false'
add_case bad-dies 'pass; false; pass'
add_case bad-leaves 'pass; exit 0'
add_case bad-silent 'true'
add_case bad-slow '# seconds: 1
pass; sleep 30'
add_case lacks-program 'need no-such-program; fail unreachable'
add_case lacks-hardware 'skip no counters'

export TMPDIR="$PWD" JOBS=2 ALL='' MATRIX='' SLOWEST='' KEEP='' MODES=''
assert_status 1 env STRICT= sh tree/tests/run
assert_equal summary "$(tail -n 1 stdout)" '1 passed, 7 failed, 2 skipped'
assert_status 1 env STRICT=1 sh tree/tests/run 'lacks-*'
assert_equal 'strict summary' "$(tail -n 1 stdout)" '0 passed, 1 failed, 1 skipped'
assert_status 2 sh tree/tests/run misspelt

echo 'Only a measured figure gets a second try, and only one.'
# first_time NAME COMMANDS: a case that would pass if it were run again.
first_time() {
    add_case "$1" "pass; if mkdir '$PWD/$1' 2>/dev/null; then $2; fi"
}
first_time once-time 'assert_between time 1.5 0 1'
first_time once-count 'assert_between count 2 0 1'
first_time once-both 'assert_between time 1.5 0 1; assert_equal sum 1 2'
first_time once-dies 'assert_between time 1.5 0 1; false'
add_case always-time 'assert_between time 1.5 0 1'
assert_status 1 sh tree/tests/run 'once-*' always-time
assert_equal 'summary with second tries' "$(tail -n 1 stdout)" '1 passed, 4 failed, 0 skipped'
assert_contains stdout "again once-time: time: got '1.5'"
assert_contains stdout 'Run a second time: always-time once-time'

add_case slow-spins '# seconds: 60
awk "BEGIN { for (i = 0; i < 2e7; i++) continue }"; pass'
assert_status 0 env SLOWEST=1 sh tree/tests/run good slow-spins
assert_matches stdout '^ +(0\.[1-9]|[1-9][0-9]*\.[0-9]) slow-spins$'
assert_equal 'long jobs first' "$(LIST=1 sh tree/tests/run good slow-spins | tr '\n' ' ')" 'slow-spins good '

echo "A group's packed modes have every word of its matrix."
words() {
    ALL=1 LIST=1 sh tree/tests/run grouped | sed 's/.*@//' | tr - '\n' | sort -u
}
for group in INSTRUMENT PG LEAN STATIC SHARED EVERY; do
    add_case grouped "# all-modes: $group"
    assert_equal $group "$(words)" "$(export MATRIX=1 && words)"
done
if have gcc; then
    add_case twice '# modes: cc-O2 gcc-O2 gcc-O0'
    assert_equal 'cc is gcc' "$(CC=gcc LIST=1 sh tree/tests/run twice | tr '\n' ' ')" 'twice@cc-O2 twice@gcc-O0 '
fi

printf '%s' '{"f": [{"n": "a\u00e9", "s": {"c": 1.5}}, {"n": "[b]", "s": {"c": 2}}]}' >report.json
assert_equal filter "$(query f 'n=[b]' s.c)" 2
assert_equal glob "$(query f 'n~a*' n)" 'aé'
assert_equal sum "$(query f s.c :sum)" 3.500000000
for bad in '[1,]' '{"a":1,"a":2}' '01' 'NaN' '1.' '"\ud800"' '"\x"' '[] []' '"' \
    "$(printf '"\377"')" "$(printf '"\300\200"')" "$(printf '"\t"')"; do
    printf '%s' "$bad" >bad.json
    assert_status 2 json bad.json
done
