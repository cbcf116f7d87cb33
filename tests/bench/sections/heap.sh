# shellcheck shell=sh disable=SC2034,SC2154
# The cost of heap-live, in time, in memory and in the file.

define_build live heap-live plain.alone cprof cprof-run --events heap-live
# heaptrack prints after the program does.
printf '#!/bin/sh\nheaptrack -o trace "$@" 2>&1 | grep -x "[0-9][0-9]*"\n' >"$work/heaptrack"
chmod +x "$work/heaptrack"
define_build heaptrack heaptrack plain.alone other "$work/heaptrack"

allocations_of() {
    ran "$1" && cprof-report --format json "$race/$1/cprof.out" >"$race/$1/report.json"
    figure "$1" events name=heap-allocations total
}

if have sqlite3 && have heaptrack; then
    cp "$here/workloads/database.sql" "$work"
    workload database 'sqlite3, allocating' 10007 '-batch -init ../../database.sql :memory: .exit'
    runs=1 # heaptrack is slow, and the others run again and again until it is done.
    race gcc-plain gcc-live gcc-heaptrack
    target 'heap-live: added ns an allocation' \
        "$(added gcc-live) * 1e9 / $(allocations_of gcc-live)"
    target "added ÷ heaptrack's" "$(added gcc-live) / $(added gcc-heaptrack)" '<=' 0.25
fi

workload held_blocks 'heap-live, 1 thread, in turns' 3000000 '1 1000 3000000'
take_turns gcc-plain gcc-live
add_ratios
one_thread="$(cpu gcc-live) / $(cpu gcc-plain)" short_run=$(bytes gcc-live)
target 'added ns an allocation and its free' "$(added gcc-live) * 1e9 / 3e6"

workload held_blocks 'heap-live, 2 threads, in turns' 3000000 '2 1000 3000000'
take_turns gcc-plain gcc-live
add_ratios
target "growth of CPU per allocation ÷ plain's" \
    "$(cpu gcc-live) / $(cpu gcc-plain) / ($one_thread)" '<=' 1.15

workload held_blocks 'heap-live, ten times as long' 30000000 '1 1000 30000000'
run_each gcc-live
target "file ÷ the short run's" "$(bytes gcc-live) / $short_run" '<=' 1

workload held_blocks 'heap-live, 4 million live blocks' 4000000 '1 4000000 4000000'
run_each gcc-plain gcc-live
target 'memory a block' "($(memory gcc-live) - $(memory gcc-plain)) / 4e6" '<=' 32 bytes
