# shellcheck shell=sh disable=SC2034,SC2154
# What timing a function adds to each of its calls, and to those of the others.

define_build timed 'timed' plain.alone sampler cprof-run --latency chosen
define_build untimed 'another timed' plain.alone sampler cprof-run --latency seldom
define_build timedpg 'timed, -pg' pg.cprof cprof CPROF_LATENCY=chosen
define_build timedhooks 'timed, -finstrument-functions' instrument.cprof cprof CPROF_LATENCY=chosen

calls=5000000
workload timed 'timed calls' $((3 * calls)) $calls
race gcc-plain gcc-sampled gcc-timed gcc-untimed gcc-pg gcc-timedpg gcc-instrument gcc-timedhooks
target 'added to a timed call' "1e9 * ($(cpu gcc-timed) - $(cpu gcc-sampled)) / $calls" '<=' 100 ns
target 'with -pg' "1e9 * ($(cpu gcc-timedpg) - $(cpu gcc-pg)) / $calls" '<=' 100 ns
target 'with -finstrument-functions' \
    "1e9 * ($(cpu gcc-timedhooks) - $(cpu gcc-instrument)) / $calls" '<=' 100 ns
target 'added to other calls' "1e9 * ($(cpu gcc-untimed) - $(cpu gcc-sampled)) / (2 * $calls)" '<=' 0.3 ns
