# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-pg gcc-O2-static

available_events() {
    query events available=true name | sort | tr '\n' ' '
}

program burn

profile ./burn 100
assert_equal 'default events' "$(available_events)" 'cpu '
assert_between 'default period' "$(query events name=cpu period)" 0.004 0.004

profile 'CPROF_HZ= 50 ' ./burn 400
assert_between period "$(query events name=cpu period)" 0.02 0.02
assert_between samples "$(query events name=cpu samples)" 13 28 # Their intervals are random.

profile CPROF_HZ=0 ./burn 50
assert_equal samples "$(query events samples :sum)" 0
assert_equal calls "$(figure busy calls)" 1

profile 'CPROF_EVENTS= Wall ,CPU' ./burn
assert_equal events "$(available_events)" 'blocked cpu wall '
profile "$(printf 'CPROF_EVENTS=wall\r')" ./burn
assert_equal events "$(available_events)" 'blocked wall '

for on in 1 ' 1 ' yes TRUE On; do
    profile "CPROF_PAUSED=$on" ./burn
    assert_equal "calls with CPROF_PAUSED=$on" "$(query summary.calls)" 0
done
for off in 0 '' no False OFF; do
    profile "CPROF_PAUSED=$off" ./burn
    assert_equal "calls with CPROF_PAUSED=$off" "$(query summary.calls)" 2
done

for bad in HZ=fast HZ=-1 HZ=12x HZ=99999999999999999999 EVENTS=bogus EVENTS=page-faults:1 \
    EVENTS=cycles:many EVENTS=heap:5 LIBCALLS=maybe LEAN=2 PAUSED=soon TOGGLE=NOSUCH TOGGLE=KILL \
    TOGGLE=PROF SIGNAL=STOP SIGNAL=0 SIGNAL=999 STACKS_MB=lots STACKS_MB=-5 ROOM_MB=big; do
    echo "CPROF_$bad"
    assert_status 0 launch "CPROF_$bad" ./burn
    assert_warning "CPROF_${bad%%=*}"
    report
    assert_equal call_seqs "$(figure main call_seqs)" 2
    assert_equal events "$(available_events)" 'cpu '
    assert_between period "$(query events name=cpu period)" 0.004 0.004
done

echo "A value's control characters stay off the terminal."
assert_status 0 launch "$(printf 'CPROF_HZ=a\n\033[2Jb')" ./burn
assert_warning CPROF_HZ
assert_lacks stderr "$(printf '\033')"
