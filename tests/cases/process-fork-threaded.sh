# shellcheck shell=sh
# modes: cc-O1
# all-modes: gcc-O2-pg gcc-O2-static gcc-O2-run musl-O2

program fork_threaded
profile ./fork_threaded
rounds=$(cat stdout)
assert_equal processes "$(query processes :count)" 31
assert_equal "the children's calls" "$(arc forker in_child calls)" 300
assert_equal 'all calls' "$(query summary.calls)" $((4 + 300 + rounds * (32768 + 2)))
