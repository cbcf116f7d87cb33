# shellcheck shell=sh
# all-modes: gcc-O2-plain-run
# Leaks agree with memcheck to the byte, and the peak with massif.

need valgrind sqlite3

compare() {
    keep='--run-libc-freeres=no --run-cxx-freeres=no'
    # shellcheck disable=SC2086 # A list of words.
    valgrind $keep "$@" >/dev/null 2>memcheck.log
    valgrind -q --tool=massif --peak-inaccuracy=0.2 --heap-admin=0 --depth=1 \
        --massif-out-file=massif.out "$@" >/dev/null
    profile CPROF_EVENTS=heap-live "$@"
    assert_equal "leaks of $1" "$(query events name=heap-live total)" \
        "$(sed -n 's/.*in use at exit: \([0-9,]*\) bytes.*/\1/p' memcheck.log | tr -d ,)"
    peak=$(sed -n 's/^mem_heap_B=//p' massif.out | sort -n | tail -n 1)
    assert_between "peak of $1" "$(query events name=heap-peak total)" \
        "$(calculate "$peak * 0.98")" "$(calculate "$peak * 1.02")"
}

compare sqlite3 :memory: "create table t as
    with recursive n(i) as (select 1 union all select i + 1 from n where i < 10000)
    select i, printf('%0100d', i * 7919 % 10007) as text from n;
    create index by_text on t(text); select count(distinct text) from t;"
program heap_containers
compare ./heap_containers
