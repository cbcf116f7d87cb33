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
- main 1 18
main outer 1 17
outer leaf 10 10
outer inner 1 6
inner leaf 5 5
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
