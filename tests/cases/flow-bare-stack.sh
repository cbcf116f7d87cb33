# shellcheck shell=sh
# modes: cc-O2-pg
# all-modes: gcc-O2 gcc-O2-fentry AARCH64

program bare_stack
for nowhere in 0 0x12345678000; do
    profile ./bare_stack $nowhere
    assert_equal "calls, returning to $nowhere" "$(figure entry calls) $(arc entry leaf calls)" '1 10'
done
