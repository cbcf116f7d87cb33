# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg
# all-modes: clang-O2 gcc-O2-run gcc-O2-static gcc-O2-portable musl-O2

program sleep_and_compute
profile CPROF_EVENTS=cpu,wall ./sleep_and_compute
read -r slept computed <stdout
assert_between 'asleep, over the true time' "$(calculate "$(figure sleeps total.wall) / $slept")" 0.8 1.2
assert_between 'busy, over the true time' \
    "$(calculate "$(figure computes total.wall) / $computed")" 0.6 1.4
assert_between 'cpu while asleep' "$(figure sleeps total.cpu)" 0 0.009
assert_equal threads "$(query summary.threads)" 1

echo "A forked child has it too, and the helper does not keep a process alive."
mkdir elsewhere
program fork
profile CPROF_EVENTS=wall ./fork
assert_between 'wall in the child' "$(figure child_works total.wall)" 0.05 100
program ending
assert_status 0 launch CPROF_EVENTS=wall ./ending pthread_exit

echo 'Without hooks it says so.'
use_mode cc-O2
compile -o plain "$PROGRAMS/burn.c"
assert_status 0 cprof-run --events wall ./plain 30
cprof-report >>stderr
assert_matches stderr 'wall.*hooks|hooks.*wall'
