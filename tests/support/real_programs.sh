# shellcheck shell=sh
# Programs that are not ours, under CPROF_COUNT.

# assert_unchanged NAME LEAST COMMAND...: prints and returns the same with and without counting, and
# makes at least that many counted calls. Its input is the file `input`.
assert_unchanged() {
    _name=$1 _least=$2
    shift 2
    have "$1" || return 0
    "$@" <input >"$_name.expected" 2>&1 && _status=0 || _status=$?
    cprof-run "--count=${GLOBS:-1}" -o "$_name.profiles/" "$@" <input >"$_name.actual" 2>&1 &&
        _counted_status=0 || _counted_status=$?
    assert_equal "$_name: status" "$_counted_status" "$_status"
    assert "$_name: output" cmp "$_name.expected" "$_name.actual"
    report "$_name.profiles/"
    [ "$_least" -eq 0 ] || assert_between "$_name: calls" "$(query summary.calls)" "$_least" 1e12
}

awk 'BEGIN { for (i = 0; i < 20000; i++) print (i * 7919) % 10007, "word" i % 97 }' >input
