# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-pg

# right_or_said [confine RESTRICTION] ./periodic ARGUMENTS...
right_or_said() {
    echo "$*"
    profile "$@"
    if [ "$(query notes 'message~*in step*' :count)" -gt 0 ]; then
        pass
        return
    fi
    query notes message
    for half in first second; do
        assert_between "$half over its true time" \
            "$(calculate "$(figure $half total.cpu) / $(cat stdout)")" 0.5 1.5
    done
}

program periodic
right_or_said ./periodic sleeps 50
if can_confine no-perf; then
    right_or_said confine no-perf ./periodic sleeps 125
fi
if [ -n "${ALL:-}" ]; then
    right_or_said ./periodic sleeps 250
    right_or_said ./periodic polls 125
fi

if ! mode_has pg; then
    echo 'With exit hooks, wall time does not favour what runs first after a sleep.'
    for run in 1 2 3 4; do
        assert_status 0 launch CPROF_EVENTS=cpu,wall CPROF_OUTPUT=wall.$run ./periodic sleeps 97
    done
    report wall.*
    first=$(figure first total.wall) second=$(figure second total.wall)
    assert_between "the first half's share" "$(calculate "$first / ($first + $second)")" 0.35 0.57
fi

echo 'A counter does not stay in step with a loop whose length is its period.'
need_perf_events
program faults_in_step
profile CPROF_EVENTS=page-faults ./faults_in_step
assert_between "one half's share" "$(percent "$(figure first self.page-faults)" page-faults)" 15 85
