# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg
# all-modes: clang-O2 gcc-O2-fentry gcc-O2-run STATIC PORTABLE MUSL AARCH64

program timeout_jump
profile ./timeout_jump
assert_equal handler "$(figure handler calls)" 500
assert_equal 'calls that were left' "$(arc main endless calls)" 500
assert_equal 'calls after the jump' "$(arc main recover calls,call_seqs | tr '\t' ' ')" '500 5500'
assert_equal 'calls beneath those' "$(arc recover leaf calls)" 5000
