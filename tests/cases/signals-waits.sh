# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-pg-run musl-O2

program waits_unblocked -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2
profile ./waits_unblocked
assert_equal calls "$(figure work calls)" 2
