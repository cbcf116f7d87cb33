# shellcheck shell=sh
# modes: cc-O2-plain-run
# all-modes: cc-O2-pg clang-O2 gcc-O2-mold gcc-O2-archive aarch64-O2 musl-O2

# held FUNCTION: the total bytes allocated, held at the peak, and live.
held() {
    figure "$1" total.heap-bytes,total.heap-peak,total.heap-live | tr '\t' ' '
}

check_holders() {
    assert_equal churns "$(held churns)" '100000000 0 0'
    assert_equal holds "$(held holds)" '5000000 5000000 0'
    assert_equal leaks "$(held leaks)" '2100 0 2100'
    assert_equal 'realloc frees' "$(held first_size)" '10 0 0'
    assert_equal 'and allocates' "$(held resizes)" '200340 0 300'
    assert_equal 'other kinds' "$(held frees_each_kind)" '2718 0 0'
    assert_equal 'what was not followed' "$(query notes 'code~heap-un*l*' :count)" 0
    assert_equal 'frees unseen' "$(query notes code=heap-unseen-frees :count)" 0
}

check_delete() {
    assert_equal delete "$(figure deletes total.heap-bytes,total.heap-live | xargs)" '420 0'
    assert_equal 'after an exception' "$(figure retries total.heap-live)" 24
}

program holds_memory -fno-builtin
profile CPROF_EVENTS=heap-live ./holds_memory
check_holders
cprof-report -o merged.cprof
report merged.cprof
check_holders
for leader in heap-bytes:churns heap-peak:holds heap-live:leaks; do
    cprof-report --event "${leader%:*}" --format folded 2>stderr |
        awk '{ print $NF, $1 }' | sort -rn | grep main | head -n 1 >leader
    assert_contains leader "main;${leader#*:};allocate"
done

echo 'Killed, as for lack of memory.'
assert_status 137 launch CPROF_EVENTS=heap-live ./holds_memory killed
report
check_holders

if mode_has musl; then finish; fi # It has no C++ compiler.
program heap_delete -std=c++17 -fsized-deallocation
profile CPROF_EVENTS=heap-live ./heap_delete
check_delete

if mode_has aarch64; then finish; fi
for allocator in libjemalloc.so.2 libtcmalloc_minimal.so.4; do
    echo "$allocator"
    if [ "$($CC -print-file-name=$allocator)" = $allocator ]; then
        missing $allocator
        continue
    fi
    program holds_memory -fno-builtin -Wl,--no-as-needed -l:$allocator
    profile CPROF_EVENTS=heap-live ./holds_memory
    check_holders
    assert_equal 'notes of the heap' "$(query notes 'code~heap*' :count)" 0
    program heap_delete -std=c++17 -fsized-deallocation -Wl,--no-as-needed -l:$allocator
    # tcmalloc reports a request that it cannot meet.
    assert_status 0 launch CPROF_EVENTS=heap-live ./heap_delete
    report
    check_delete
done
