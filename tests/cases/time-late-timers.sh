# shellcheck shell=sh
# all-modes: cc-O2

program polls_cpu_clock
profile ./polls_cpu_clock
assert_between 'time sampled or owned up to' \
    "$(calculate "$(query events name=cpu total) + $(query events name=cpu unsampled)")" 1.9 2.2
assert_equal 'notes of a blocked signal' "$(query notes code=signal-blocked :count)" 0
