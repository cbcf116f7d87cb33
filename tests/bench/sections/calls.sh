# shellcheck shell=sh disable=SC2034,SC2153,SC2154
# Nothing but calls, on one thread and on two.

# calls_workload TITLE THREADS
calls_workload() {
    workload calls "$1" $(($2 * 90000000)) "$2 30000000"
    known leaf $(($2 * 60000000))
    known pair $(($2 * 30000000))
}

calls_workload 'calls' 1
runs=$((2 * RUNS))
race gcc-plain gcc-empty gcc-gprof gcc-instrument gcc-pg gcc-lean
target "-finstrument-functions, added ÷ gprof's" "$(added gcc-instrument) / $(added gcc-gprof)" '<=' 0.8

calls_workload 'calls, traced' 1
race gcc-plain gcc-uftrace gcc-callgrind

calls_workload 'calls, 1 thread, in turns' 1
take_turns gcc-plain gcc-instrument
one_thread="$(cpu gcc-instrument) / $(cpu gcc-plain)"

calls_workload 'calls, 2 threads, in turns' 2
take_turns gcc-plain gcc-empty gcc-gprof gcc-instrument gcc-pg gcc-lean
add_ratios
target "gprof ÷ -finstrument-functions" "$(cpu gcc-gprof) / $(cpu gcc-instrument)" '>=' 4
target "-finstrument-functions, growth of CPU per call ÷ plain's" \
    "$(cpu gcc-instrument) / $(cpu gcc-plain) / ($one_thread)" '<=' 1.15
