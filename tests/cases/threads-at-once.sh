# shellcheck shell=sh
# all-modes: gcc-O1

program threads_at_once
profile ./threads_at_once
assert_equal calls "$(query summary.calls)" $((1 + 500 * 2001))
# A thread takes the store's lock a few dozen times. Waiters that poll it sleep far more often.
assert_between sleeps "$(cat stdout)" 0 30000
