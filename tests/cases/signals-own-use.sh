# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-plain-run gcc-O2-static musl-O2

program own_sigprof
check() {
    echo "$*"
    profile "$@"
}

check ./own_sigprof setitimer sigwait one
check ./own_sigprof kill signalfd one
check ./own_sigprof timer_create sigwaitinfo all
check CPROF_HZ=2000 ./own_sigprof kill sigwait all
check ./own_sigprof setitimer handler all
check ./own_sigprof setitimer signalfd all
if ! mode_has static; then
    assert_between 'time of a worker that was started with signals blocked' \
        "$(figure worker self.cpu)" 0.015 10
fi
