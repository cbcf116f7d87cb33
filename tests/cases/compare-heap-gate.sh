# shellcheck shell=sh
# modes: cc-O2-pg
# all-modes: cc-O2-plain-run clang-O2 gcc-O2-sanitized

gate() {
    status=$1
    shift
    assert_status "$status" cprof-report --diff base.cprof --fail-above 1 "$@"
}

program allocates_as_told
profile CPROF_EVENTS=cpu,heap ./allocates_as_told 1000
cprof-report -o base.cprof
gate 0 --event heap
assert_contains stderr 'heap-bytes stayed at 2,000,050'

echo 'The same calls allocate more.'
profile CPROF_EVENTS=cpu,heap ./allocates_as_told 1011
gate 3 --event heap-bytes
assert_contains stderr 'heap-bytes grew from 2,000,050 to 2,022,050 (+1.10%), above the limit of 1%'
gate 3 --event cpu,heap
gate 0 --event heap-allocations
gate 1 --event heap-bytes --function absent
gate 3 --event heap-bytes --function work --function steady
assert_contains stderr 'heap-bytes of work grew from 2,000,000 to 2,022,000'
gate 0 --event heap-bytes --function steady
if mode_has plain; then
    gate 1
    gate 1 --event cpu
else
    gate 0
    gate 0 --event cpu

    echo 'Counts are still judged beside an event.'
    profile CPROF_EVENTS=heap ./allocates_as_told 10 4000
    gate 3 --event heap-bytes
    assert_contains stderr 'total calls grew'
fi

echo 'A fall is not measured against the limit.'
profile CPROF_EVENTS=heap ./allocates_as_told 1000 1000
gate 0 --event heap-bytes
assert_contains stderr 'heap-bytes fell from 2,000,050 to 1,000,050 (-50.00%)'
assert_lacks stderr within

echo 'A base without the event is no evidence.'
profile ./allocates_as_told
cprof-report -o base.cprof
profile CPROF_EVENTS=cpu,heap ./allocates_as_told
gate 1 --event heap-bytes
assert_contains stderr 'the base has no heap-bytes'
