# shellcheck shell=sh disable=SC2034,SC2153,SC2154
# The hooks' ratios again, with the builds sharing one core, so that a change in the machine's speed
# reaches them all at the same moment.

have taskset || return 0

workload calls 'calls, together' 90000000 '1 30000000'
runs=$((2 * RUNS))
race_together gcc-plain gcc-empty gcc-instrument gcc-gprof
target "-finstrument-functions: added time ÷ gprof's" "$(added gcc-instrument) / $(added gcc-gprof)" '<=' 0.8

interpreter_workload 'interpreter, together' 1
race_together gcc-plain gcc-sampled gcc-lean gcc-pg gcc-pgrun gcc-gprof
target "-pg: added time ÷ gprof's" "$(added gcc-pg) / $(added gcc-gprof)" '<=' 0.9
target "-pg under cprof-run: added time ÷ gprof's" "$(added gcc-pgrun) / $(added gcc-gprof)" '<=' 1.1
target "-pg, lean: added time ÷ gprof's" "$(added gcc-lean) / $(added gcc-gprof)" '<=' 0.55
target 'Sampling alone: added time' "100 * $(added gcc-sampled) / $(cpu gcc-plain)" '<=' 2 %

interpreter_workload 'interpreter, together' 1
race_together gcc-plain gcc-empty gcc-instrument
target "-finstrument-functions: time ÷ empty hooks'" "$(cpu gcc-instrument) / $(cpu gcc-empty)" '<=' 1.5

interpreter_workload 'interpreter, together' 1
race_together clang-plain clang-afterempty clang-after clang-gprof
target "clang after inlining: added time ÷ gprof's" "$(added clang-after) / $(added clang-gprof)" '<=' 0.7
