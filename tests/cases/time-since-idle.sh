# shellcheck shell=sh
# modes: cc-O2
# A copy of an idle process's profile is as old as the copying, not as its last sample.

program idle_until_told
mkfifo told
./idle_until_told <told >started &
exec 3>told
wait_for started
sleep 1
cp cprof.out copy
cp -p cprof.out preserved
cprof-report -o merged.cprof
report
assert_between 'wall time of the running process' "$(query summary.wall_seconds)" 1 100
exec 3>&-
wait
report
whole=$(query summary.wall_seconds)
for snapshot in copy preserved merged.cprof; do
    report --since $snapshot
    assert_between "wall time before $snapshot" "$(calculate "$whole - $(query summary.wall_seconds)")" 0.98 "$whole"
done
