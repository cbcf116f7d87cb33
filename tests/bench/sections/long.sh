# shellcheck shell=sh disable=SC2034,SC2154
# A profile grows with the program, not with the length of the run.

arcs() {
    figure gcc-instrument arcs calls!=null :count
}

interpreter_workload 'interpreter, 1 run' 1
run_each gcc-instrument
short_arcs=$(arcs)

interpreter_workload 'interpreter, 10× as long' 10
run_each gcc-instrument
target "Arcs ÷ the short run's" "$(arcs) / $short_arcs"
target 'Size of the profile' "$(bytes gcc-instrument) / 1e6" '<' 2 MB

# The interpreter collects garbage and sorts at random, so only calls.c can repeat its arcs exactly.
workload calls 'calls, 1 run' 90000000 '1 30000000'
known leaf 60000000
run_each gcc-instrument
short_arcs=$(arcs)

workload calls 'calls, 10× as long' 900000000 '1 300000000'
known leaf 600000000
run_each gcc-instrument
target "Arcs less the short run's" "$(arcs) - $short_arcs" == 0
