# shellcheck shell=sh disable=SC2034,SC2153,SC2154
# cprof-run --count on large programs.

# The system's own: one earlier in PATH may be built in quite another way.
if have /usr/bin/python3; then
    workload python 'python3, --count' '317811 240000 60000' "$here/workloads/count.py"
    runs=$(((RUNS + 1) / 2))
    race gcc-plain gcc-count
    target '--count ÷ plain' "$(cpu gcc-count) / $(cpu gcc-plain)" '<=' 1.25
    target 'calls in functions whose count is exact' "$(exact_share gcc-count)" '>=' 99.9 %
fi

workload cc1 'cc1, --count' '' "-quiet -o /dev/null $BENCH/duktape.i"
runs=$(((RUNS + 2) / 3))
race gcc-plain gcc-count
target '--count ÷ plain' "$(cpu gcc-count) / $(cpu gcc-plain)" '<=' 1.5
target 'calls in functions whose count is exact' "$(exact_share gcc-count)" '>=' 99.9 %

workload cc1 'cc1 with nothing to do, --count' '' '-quiet -o /dev/null /dev/null'
race gcc-plain gcc-count
code_size=$(ldd "$BENCH/cc1/gcc-plain.alone" | awk '$3 ~ /^\// && $1 !~ /^lib[cm]\./ { print $3 }' |
    xargs readelf -lW "$BENCH/cc1/gcc-plain.alone" | awk '$1 == "LOAD" && / R E / { print $5 }' |
    xargs printf '%d + ')
target 'start-up, for each MB of code' "1e9 * $(added gcc-count) / ($code_size 0)" '<=' 10 ms

workload large '500,000 arcs, --count' 10000000 20
known 'f[0-9]+' 10000000
runs=$(((RUNS + 1) / 2))
race gcc-plain gcc-gprof gcc-count
target "added ÷ gprof's" "$(added gcc-count) / $(added gcc-gprof)" '<=' 1
target 'added memory, in MB' "($(memory gcc-count) - $(memory gcc-plain)) / 1e6"
