# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-static musl-O2

need_perf_events
for name in full_signal_queue takes_sigurg; do
    program $name
done
for run in 'CPROF_SIGNAL=RTMIN+1 ./full_signal_queue' ./takes_sigurg; do
    # shellcheck disable=SC2086 # A list of words.
    profile CPROF_HZ=2000 $run
    assert_between "time in $run" "$(figure work total.cpu)" 0.04 0.07
    assert_between "samples in $run" "$(query events name=cpu samples)" 70 200
done
