# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-plain-run musl-O2

# explains CAUSE WORDS [SETTING...] ./spends_cpu WAY...
explains() {
    cause=$1 words=$2
    shift 2
    echo "$*"
    profile "$@"
    assert_between "$cause's share" "$(calculate \
        "$(query events name=cpu "unsampled_causes.$cause") / $(query events name=cpu unsampled)")" 0.6 1
    query notes message >messages
    assert_contains messages "$words"
    assert_lacks messages 'too short'
}

# The advice in the last report gets the same program sampled.
follow_advice() {
    profile "$(grep -Eo 'CPROF_SIGNAL=[A-Z]+' messages)" ./spends_cpu "$@"
    assert_between 'time with the advice' "$(figure computes self.cpu)" 0.09 0.14
}

program spends_cpu
explains signal-taken CPROF_SIGNAL=STKFLT ./spends_cpu takes computes _exit
follow_advice takes computes
explains signal-blocked CPROF_SIGNAL=VTALRM ./spends_cpu blocks computes unblocks
follow_advice blocks computes
explains signal-taken 'no other signal' ./spends_cpu takes-all computes
assert_lacks messages CPROF_SIGNAL
explains signal-blocked 'no other signal' ./spends_cpu blocks-all computes
assert_lacks messages CPROF_SIGNAL
explains no-timer 'ulimit -i' ./spends_cpu no-queue thread
explains wall-thread 'wall time' CPROF_HZ=20000 CPROF_EVENTS=cpu,wall ./spends_cpu sleeps

echo 'A merged file says the same.'
cprof-report -o merged.cprof
report merged.cprof
query notes code=unsampled message >merged
assert_contains merged 'wall time'

if can_confine no-perf; then
    profile CPROF_HZ=10000 confine no-perf ./spends_cpu computes
    query notes code=no-counter message >messages
    assert_contains messages 'not permitted'
fi
