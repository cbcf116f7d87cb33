# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-pg-run gcc-O2-archive musl-O2

program loader_error
profile ./loader_error
assert_equal calls "$(figure work calls)" 1
