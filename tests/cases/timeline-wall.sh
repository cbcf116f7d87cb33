# shellcheck shell=sh
# modes: cc-O2-plain-run
# Running time that finds its place only later stays where it was on the timeline.

program unsampled_bursts
profile CPROF_EVENTS=wall ./unsampled_bursts
report --timeline
assert_between "the fullest interval's wall time over its length" \
    "$(query timeline from,to,total.wall | awk '
        $2 - $1 > 0.015 && $3 / ($2 - $1) > most { most = $3 / ($2 - $1) }
        END { print most }')" \
    0.9 1.05
