# shellcheck shell=sh
# modes: cc-O2
# all-modes: INSTRUMENT gcc-O0-pg gcc-O2-pg clang-O2-pg gcc-O2-fentry

program cycle
profile ./cycle
assert_between "a's total" "$(percent "$(figure a total.cpu)")" 95 100.001
assert_between "b's total" "$(percent "$(figure b total.cpu)")" 18 32
assert_between 'the arc back' "$(percent "$(arc b a total.cpu)")" 10 24
