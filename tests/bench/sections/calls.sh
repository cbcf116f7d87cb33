# shellcheck shell=sh disable=SC2034,SC2154
# Nothing but calls, on one thread and on two.

race_calls() {
    workload calls "$1" $(($2 * 90000000)) "$2 30000000"
    known leaf $(($2 * 60000000))
    known pair $(($2 * 30000000))
    shift 2
    race gcc-plain gcc-empty gcc-gprof gcc-instrument gcc-pg gcc-lean "$@"
}

race_calls 'calls, 1 thread' 1 gcc-uftrace gcc-callgrind
target "-finstrument-functions: added time ÷ gprof's" "$(added gcc-instrument) / $(added gcc-gprof)" '<=' 0.8
one_thread="$(cpu gcc-instrument) / $(cpu gcc-plain)"

race_calls 'calls, 2 threads' 2
target "-finstrument-functions: gprof's time ÷ cprof's" "$(cpu gcc-gprof) / $(cpu gcc-instrument)" '>=' 4
target "-finstrument-functions: growth of CPU per call ÷ the plain build's" \
    "$(cpu gcc-instrument) / $(cpu gcc-plain) / ($one_thread)" '<=' 1.15
