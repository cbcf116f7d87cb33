# shellcheck shell=sh
# Each counter either counts or says why not, and cpu goes on regardless.

program burn
for event in cycles instructions cache-misses branch-misses; do
    assert_status 0 launch CPROF_EVENTS=cpu,$event ./burn 100
    report
    assert_between "cpu beside $event" "$(figure busy self.cpu)" 0.06 0.14
    if [ "$(query events name=$event available)" = false ]; then
        assert_warning $event
        assert_equal columns "$(figure busy self | json - :keys)" cpu
        skip_part 'the machine has no hardware counters, or not all of them'
    elif [ $event = cycles ] || [ $event = instructions ]; then
        assert_between "$event" "$(percent "$(figure busy total.$event)" $event)" 80 100.001
    else
        assert_empty stderr
    fi
done
