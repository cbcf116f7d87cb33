# shellcheck shell=sh disable=SC2034,SC2154
# What a process costs, and what a thread does.

workload empty 'empty program' ''
repeats=200
race gcc-plain gcc-gprof gcc-instrument gcc-pg gcc-env gcc-sampled
for build in gcc-instrument gcc-pg; do
    describe $build
    target "${label#*cprof }: added CPU time" "1e3 * $(added $build)" '<=' 1 ms
    target "${label#*cprof }: added elapsed time" "1e3 * ($(wall $build) - $(wall gcc-plain))" '<=' 1 ms
done
target 'cprof-run: added CPU time, with its own start' "1e3 * $(added gcc-sampled)" '<=' 1 ms
target 'env, which only starts the program: added CPU time, ms' "1e3 * $(added gcc-env)"

workload threads '10,000 threads' 10000 10000
known worker 10000
race gcc-plain gcc-instrument gcc-pg gcc-sampled
for build in gcc-instrument gcc-pg gcc-sampled; do
    describe $build
    label=${label#*, }
    target "${label#cprof }: added time a thread" "1e6 * $(added $build) / 10000" '<=' 50 µs
done
