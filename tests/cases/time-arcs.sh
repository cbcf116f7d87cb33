# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg
# all-modes: INSTRUMENT PG PORTABLE gcc-O2-static MUSL AARCH64

program cheap_and_dear
profile ./cheap_and_dear
assert_equal calls "$(arc cheap work calls) $(arc dear work calls)" '1 1'
assert_between cheap "$(percent "$(arc cheap work total.cpu)")" 4 16
assert_between dear "$(percent "$(arc dear work total.cpu)")" 84 96
assert_between "work's self" "$(percent "$(figure work self.cpu)")" 85 100.001
assert_between "main's total" "$(percent "$(figure main total.cpu)")" 90 100.001
assert_between seconds "$(figure work total.cpu)" 0.54 0.66
