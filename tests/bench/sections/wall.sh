# shellcheck shell=sh disable=SC2034,SC2154
# The cost of the wall event on threads that do nothing.

define_build wall 'cprof-run with wall' plain.alone cprof cprof-run --events cpu,wall

workload idle_threads '500 idle threads' 'done'
run_each gcc-wall
if ran gcc-wall; then
    cprof-report --format json "$race/gcc-wall/cprof.out" >"$race/gcc-wall/report.json"
    target 'wall: share of a core' "100 * $(head -n 1 "$race/gcc-wall/output")" '<=' 5 %
    target 'wall: seconds found, of 4 a thread' \
        "$(figure gcc-wall functions name=wait_for_ever total.wall) / 500" '>=' 3.9
fi
