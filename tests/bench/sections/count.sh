# shellcheck shell=sh disable=SC2034,SC2154
# cprof-run --count on the interpreter, on nothing but calls, and on many threads.

# counted_calls TITLE THREADS
counted_calls() {
    workload calls "$1" $(($2 * 90000000)) "$2 30000000"
    known leaf $(($2 * 60000000))
    known pair $(($2 * 30000000))
}

interpreter_workload 'interpreter, --count' 1
race gcc-plain gcc-gprof gcc-count
target '--count ÷ plain' "$(cpu gcc-count) / $(cpu gcc-plain)" '<=' 1.25
target 'calls in functions whose count is exact' "$(exact_share gcc-count)" '>=' 99.9 %

counted_calls 'calls, --count' 1
race gcc-plain gcc-gprof gcc-count
target "added ÷ gprof's" "$(added gcc-count) / $(added gcc-gprof)" '<=' 0.4

counted_calls 'calls, --count, 1 thread, in turns' 1
take_turns gcc-plain gcc-count
one_thread="$(cpu gcc-count) / $(cpu gcc-plain)"
counted_calls 'calls, --count, 2 threads, in turns' 2
take_turns gcc-plain gcc-count
add_ratios
target "growth of CPU per call ÷ plain's" "$(cpu gcc-count) / $(cpu gcc-plain) / ($one_thread)" '<=' 1.15

workload threads '1,000 threads, --count, in turns' 1000 1000
known worker 1000
take_turns gcc-plain gcc-sampled gcc-count
target 'added to the profile a thread' "($(bytes gcc-count) - $(bytes gcc-sampled)) / 1000" '<=' 2000 bytes
target 'added µs a thread' "1e6 * $(added gcc-count) / 1000"
