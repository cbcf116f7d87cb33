# shellcheck shell=sh
# modes: cc-O1
# all-modes: gcc-O2-pg gcc-O2-run gcc-O2-static gcc-O2-archive MUSL

mkdir elsewhere
program daemon
profile ./daemon
assert_equal processes "$(query processes :count)" 3
assert_equal calls "$(query summary.calls)" $((3 + 32768))
assert_equal 'the last call' "$(arc main serve calls)" 1
assert_empty elsewhere/log
assert_equal 'files where it moved to' "$(ls elsewhere)" log
assert_between 'time sampled or owned up to' \
    "$(calculate "$(figure serve total.cpu) + $(query events name=cpu unsampled)")" 0.1 0.5
