# shellcheck shell=sh
# modes: cc-O2-plain-run
# all-modes: gcc-O0 gcc-O2-pg clang-O2 clang-O0-plain-run gcc-O2-static musl-O2

# waited OBJECT FIELDS
waited() {
    query blocked "object=$1" "$2" | tr '\t' ' '
}

line_in() {
    grep -n 'It waits here' "$PROGRAMS/$1" | cut -d : -f 1
}

# until_seen CALL: until the running program's profile has that wait of `prepares`.
until_seen() {
    until report --blocked 2>/dev/null &&
        [ "$(query blocked "function=$(figure prepares id)" "call=$1" :count)" -gt 0 ]; do
        sleep 0.05
    done
}

# Ends each wait once it has been sampled, however late the sampler is.
lead_on() {
    until_seen sem_wait
    sleep 0.1
    report
    query summary.wall_seconds >before_lock
    echo
    until_seen read
    echo
}

program blocked
lead_on | profile CPROF_EVENTS=cpu,wall ./blocked
read -r truth <stdout
report --blocked
expected="$(figure takes_locks id) $(line_in blocked.c) pthread_mutex_lock"
assert_equal 'the place' "$(waited held_lock function,line,call)" "$expected"
assert_between 'its time, over the true one' "$(calculate "$(waited held_lock seconds) / $truth")" 0.85 1.15
assert_equal 'rows for the free lock' "$(query blocked object=free_lock :count)" 0
assert_equal 'a member' "$(waited 'server+0x100' function,call)" "$(figure prepares id) sem_wait"
assert_equal 'no object' "$(query blocked "function=$(figure prepares id)" object=null call)" read
assert_between 'running is not blocked' \
    "$(calculate "$(figure main total.wall) - $(figure main total.blocked)")" 0.06 100
seconds=$(waited held_lock seconds)
assert_status 0 cprof-report --blocked
assert_matches stdout "pthread_mutex_lock +held_lock +blocked.c:$(line_in blocked.c) +takes_locks"
COLUMNS=40 cprof-report --blocked >narrow
assert_equal 'rows for the lock in a narrow terminal' "$(grep -c held_lock narrow)" 1

echo 'It survives merging, and follows filters.'
cprof-report -o merged.cprof 2>notes
report --blocked merged.cprof
assert_equal 'its time' "$(waited held_lock seconds)" "$seconds"
report --blocked --function holder
assert_equal 'rows of other functions' "$(query blocked "function!=$(figure holder id)" :count)" 0
report --blocked --during "..$(cat before_lock)"
assert_equal 'the lock, before it was wanted' "$(query blocked object=held_lock :count)" 0
assert_between 'the semaphore, then' "$(waited 'server+0x100' seconds)" 0.01 "$(cat before_lock)"

echo 'Without wall, it says what to do.'
profile ./blocked
assert_status 1 cprof-report --blocked
assert_contains stderr 'cpu,wall'

if mode_has musl || mode_has static; then finish; fi
echo "The line is the user's, not that of a header."
program blocked_cxx
profile CPROF_EVENTS=wall ./blocked_cxx
report --blocked
assert_equal 'the place' "$(waited store::guard function,line,call)" \
    "$(figure updates id) $(line_in blocked_cxx.cc) pthread_mutex_lock"
assert_equal 'calls that text names without their arguments' \
    "$(cprof-report --blocked | grep -c ' std::thread::join ')" \
    "$(query blocked 'call=std::thread::join()' :count)"
if mode_has O2 && mode_has plain; then
    cprof-report --waiting >waiting
    assert_contains waiting "blocked_cxx.cc:$(line_in blocked_cxx.cc) "
    assert_lacks waiting gthr-default.h
fi
