# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg
# all-modes: EVERY gcc-O2-pg-lean

# check HOW STATUS ENDED
check() {
    echo "ending $1"
    rm -f cprof.out*
    assert_status "$2" launch ./ending "$1"
    assert_lacks stderr cprof
    report
    assert_equal "$1 ended" "$(query processes ended)" "$3"
    assert_graph <<END
- main 1 69
main outer 4 68
outer leaf 40 40
outer inner 4 24
inner leaf 20 20
END
}

program ending
check return 2 exit
check exit 3 exit
check pthread_exit 0 exit
check _exit 4 unfinished
check abort 134 unfinished
check segv 139 unfinished
check term 143 unfinished
check kill 137 unfinished
check exec 5 unfinished

launch CPROF_OUTPUT=both/ ./ending return || true
launch CPROF_OUTPUT=both/ ./ending _exit || true
cprof-report both >text
assert_contains text '2 threads; processes: 1 finished, 1 unfinished'
