# shellcheck shell=sh
# modes: cc-O2-plain-run
# all-modes: cc-O2-pg
# all-modes: clang-O2 gcc-O0-plain-run clang-O0-plain-run gcc-O2-run gcc-O2-static gcc-O2-portable musl-O2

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

echo 'The last thread to exit still has the descriptors of the program.'
program waits
assert_status 0 launch CPROF_EVENTS=wall ./waits last_words
assert_contains stdout 'last words'

echo 'Running time goes to the function that runs, not to the last one called.'
profile CPROF_EVENTS=wall ./waits running
assert_between "the runner's share" "$(percent "$(figure runs self.wall)" wall)" 70 100.001
assert_between 'what it had called' "$(query functions name=returns_at_once total.wall | awk '{ print } END { if (!NR) print 0 }')" 0 0.03

echo 'A blocked thread has its whole stack, with frame pointers or without.'
for frames in -fomit-frame-pointer -fno-omit-frame-pointer; do
    if mode_has pg && [ $frames = -fomit-frame-pointer ]; then continue; fi
    program waits $frames
    profile CPROF_EVENTS=wall ./waits sleeping
    for callee in sleeps_plainly sleeps_after_alloca; do
        assert_between "$callee" "$(arc sleeping $callee total.wall)" 0.07 1
    done
    assert_between "main's share" "$(percent "$(figure main total.wall)" wall)" 90 100.001
done
