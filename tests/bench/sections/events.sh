# shellcheck shell=sh disable=SC2034,SC2154
# The cost of the heap event and of --libcalls.

define_build heap '-finstrument-functions with heap' instrument.cprof cprof CPROF_EVENTS=cpu,heap
define_build heaprun 'cprof-run with heap' plain.alone cprof cprof-run --events cpu,heap
define_build libcalls --libcalls plain.alone cprof cprof-run --libcalls

workload allocations '20 million allocations' 20000000 20000000
race gcc-plain gcc-sampled gcc-heaprun gcc-instrument gcc-heap
for build in gcc-heap gcc-heaprun; do
    ran $build || continue
    cprof-report --format json "$race/$build/cprof.out" >"$race/$build/report.json"
    [ "$(figure $build functions name=replace_block self.heap-allocations)" = 20000000 ] ||
        wrong "$title, $build: allocations are not exact"
done
target 'heap with hooks: added time an allocation' "($(cpu gcc-heap) - $(cpu gcc-instrument)) * 1e9 / 2e7" '<=' 30 ns
target 'heap under cprof-run: added time an allocation' "$(added gcc-heaprun) * 1e9 / 2e7" '<=' 30 ns
target 'heap off: added time' "100 * $(added gcc-sampled) / $(cpu gcc-plain)" '<=' 2 %

workload libcalls '100 million library calls' 100000000 100000000
known '_*pthread_getspecific' 100000000
race gcc-plain gcc-libcalls
target '--libcalls: added time a call' "$(added gcc-libcalls) * 1e9 / 1e8" '<=' 15 ns
