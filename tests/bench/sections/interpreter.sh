# shellcheck shell=sh disable=SC2034,SC2154
# A real program in every mode, and its reports.

interpreter_workload interpreter 1
race gcc-plain gcc-sampled gcc-gprof gcc-pg gcc-pgrun gcc-lean gcc-portable gcc-empty gcc-instrument \
    gcc-uftrace gcc-callgrind clang-plain clang-gprof clang-afterempty clang-after

target "-pg: added time ÷ gprof's" "$(added gcc-pg) / $(added gcc-gprof)" '<=' 0.9
target "-pg under cprof-run: added time ÷ gprof's" "$(added gcc-pgrun) / $(added gcc-gprof)" '<=' 1.1
target "-pg, lean: added time ÷ gprof's" "$(added gcc-lean) / $(added gcc-gprof)" '<=' 0.55
target "clang after inlining: added time ÷ gprof's" "$(added clang-after) / $(added clang-gprof)" '<=' 0.7
target "-finstrument-functions: time ÷ empty hooks'" "$(cpu gcc-instrument) / $(cpu gcc-empty)" '<=' 1.5
target 'Sampling alone: added time' "100 * $(added gcc-sampled) / $(cpu gcc-plain)" '<=' 2 %

for build in gcc-instrument gcc-pg clang-after; do
    ran $build || continue
    describe $build
    [ "$(figure $build summary.calls)" = "$(figure $build functions name=main call_seqs)" ] ||
        wrong "$title, $label: main's call_seqs is not the number of calls"
done
target "-finstrument-functions: all calls less main's call_seqs" \
    "$(figure gcc-instrument summary.calls) - $(figure gcc-instrument functions name=main call_seqs)" == 0
target '-finstrument-functions: size of the profile' "$(bytes gcc-instrument) / 1e6" '<' 2 MB

time_command flat gcc-instrument cprof-report
time_command graph gcc-instrument cprof-report --call-graph
time_command lines gcc-instrument cprof-report --lines
target 'cprof-report' "$(wall flat)" '<' 0.2 s
target 'cprof-report --call-graph' "$(wall graph)" '<' 0.2 s
target 'cprof-report --lines' "$(wall lines)" '<' 0.5 s
