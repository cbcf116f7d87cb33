# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg
# all-modes: EVERY LEAN

program mutual_recursion
profile ./mutual_recursion
# is_even(10) makes 6 + 5 + 5 calls and is_odd(3) makes 2 + 2 + 2.
assert_counts <<END
main 1 23
is_even 8 20
is_odd 7 21
leaf 7 7
END
assert_graph <<END
- main 1 23
main is_even 1 16
main is_odd 1 6
is_even is_odd 6 18
is_odd is_even 7 17
is_odd leaf 7 7
END
