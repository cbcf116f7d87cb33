# shellcheck shell=sh
# modes: cc-O2-plain
# --dump names every record that a run writes, and the fields of its items.

program two_callers
assert_status 0 cprof-run --count --latency 'left,absent' --events cpu,wall,heap-live ./two_callers
cprof-report --dump >text
assert_matches text ' call +site=0x[0-9a-f]+ .* calls=1$'
assert_matches text ' latency +address=0x[0-9a-f]+ .* entered=1 '
assert_matches text ' latency-glob +glob="absent" has_matched=0'
assert_lacks text unknown
assert_equal 'items shown as bytes' "$(sed 1d text | grep -v = | head -n 3)" ''
