# shellcheck shell=sh
# modes: cc-O2
# all-modes: clang-O0 gcc-O2-plain-run gcc-O2-static musl-O2 aarch64-O2

program tight_stacks -Wl,-z,now
for hz in 250 5000; do
    profile CPROF_HZ=$hz ./tight_stacks
    assert_between "time at $hz Hz" "$(figure with_signal_stack self.cpu)" 0.02 2
done
