# shellcheck shell=sh
# all-modes: cc-O2 gcc-O0 clang-O0 clang-O2 gcc-O2-pg gcc-O2-plain-run gcc-O2-static

program busy_threads
profile ./busy_threads
used=$(cat stdout)
assert_between 'sampled over used' "$(calculate "$(query events name=cpu total) / $used")" 0.95 1.05
assert_between 'stated over used' "$(calculate "$(query summary.cpu_seconds) / $used")" 0.95 1.05
assert_between "busy's self" "$(percent "$(figure busy self.cpu)")" 90 100.001
assert_equal threads "$(query summary.threads)" 17
