# shellcheck shell=sh
# modes: cc-O2-plain-run
# all-modes: cc-O2 gcc-O0-plain-run clang-O0-plain-run clang-O2-plain-run gcc-O2-pg clang-O2-pg-lean
# all-modes: gcc-O2-static musl-O2 musl-O2-static aarch64-O2-pg
# Stacks lead through the C library, signals and deep recursion, with hooks or without.

# shellcheck source=tests/support/stacks.sh
. "$ROOT/tests/support/stacks.sh"

program whole_stacks
profile ./whole_stacks callbacks
fold
assert_reached compare 'main;callbacks;sorter;.+;'
assert_reached handler 'main;callbacks;raiser;([^;]*(kill|libc)[^;]*;)?'
assert_reached in_thread ''
assert_between "sorter's total" "$(figure sorter total.cpu)" 0.05 0.15
if ! mode_has plain && ! mode_has lean; then
    assert_equal 'the counted arc' "$(arc sorter compare calls,indirect | tr '\t' ' ')" '1 true'
    assert_equal 'its total' "$(arc sorter compare total.cpu)" "$(figure compare total.cpu)"
fi

echo 'A smashed stack is cut short, and said to be.'
profile ./whole_stacks smashed
fold
if mode_has plain || mode_has lean; then
    assert_reached beyond_damage '\[incomplete\];smashed;'
    assert_note incomplete-stacks
    assert_between "main's total" "$(figure main total.cpu)" 0.05 0.15
fi

if mode_has static; then set -- cpu; else set -- cpu,heap; fi
echo 'A million frames take no room, and a function half way up is not missed.'
profile CPROF_EVENTS="$1" ./whole_stacks deep
assert_between bytes "$(wc -c <cprof.out)" 1 1000000
assert_between "midway's total" "$(figure midway total.cpu)" 0.15 20
assert_equal 'notes of lost stacks' "$(query notes 'code~*stacks*' :count)" 0
mode_has static && finish
assert_equal 'allocations below it' "$(figure midway total.heap-allocations)" 100000
assert_equal 'below the recursion' "$(figure even total.heap-allocations)" 100020
assert_equal 'in all' "$(arc deep shared total.heap-allocations)" 20

echo 'Stacks that differ only far from their ends are told apart.'
profile CPROF_EVENTS=heap ./whole_stacks alternate
fold --event heap-allocations
assert_equal left "$(stacks_like 'main;alternate;left;shared;allocates')" 1000
assert_equal right "$(stacks_like 'main;alternate;right;shared;allocates')" 2000

mode_has musl && finish
echo 'Arguments on the stack are not taken for return addresses.'
program stack_arguments
profile CPROF_EVENTS=heap ./stack_arguments
assert_between "main's allocations" "$(figure main total.heap-allocations)" 30000 120000
assert_between 'items' "$(cprof-report --dump | grep -c 'hits=')" 1 10

echo "A fibre's stack is its own. Hooks know what switched to it."
profile CPROF_EVENTS=cpu,heap ./whole_stacks fibre
fold
assert_reached at_bottom '(main;resume;)?fibre;'
assert_equal allocations "$(figure fibre total.heap-allocations)" 100000
