# shellcheck shell=sh disable=SC2034,SC2154
# What a process costs, and what a thread does.

workload empty 'empty program' ''
repeats=200
race gcc-plain gcc-gprof gcc-instrument gcc-pg gcc-env gcc-sampled
for build in gcc-instrument gcc-pg; do
    describe $build
    target "$label, added" "1e3 * $(added $build)" '<=' 1 ms
done
target 'cprof-run, added with its own start' "1e3 * $(added gcc-sampled)" '<=' 1 ms

workload empty 'empty program, in turns' ''
repeats=200
take_turns gcc-plain gcc-instrument gcc-pg
for build in gcc-instrument gcc-pg; do
    describe $build
    target "$label, added elapsed time" "1e3 * ($(wall $build) - $(wall gcc-plain))" '<=' 1 ms
done

# On one core a thread's start and end would wake and interrupt no other.
workload threads '10,000 threads, in turns' 10000 10000
known worker 10000
take_turns gcc-plain gcc-instrument gcc-pg gcc-sampled
add_ratios
for build in gcc-instrument gcc-pg gcc-sampled; do
    describe $build
    target "$label, added a thread" "1e6 * $(added $build) / 10000" '<=' 50 µs
done
