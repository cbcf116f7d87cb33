# shellcheck shell=sh disable=SC2034,SC2154
# A real program in every mode, and its reports.

# check_call_seqs BUILD
check_call_seqs() {
    [ "$(figure "$1" summary.calls)" = "$(figure "$1" functions name=main call_seqs)" ] ||
        wrong "$title, $1: main's call_seqs is not the number of calls"
}

interpreter_workload interpreter 1
race gcc-plain gcc-sampled gcc-gprof gcc-pg gcc-pgrun gcc-lean
check_call_seqs gcc-pg
target "-pg, added ÷ gprof's" "$(added gcc-pg) / $(added gcc-gprof)" '<=' 0.9
target "-pg under cprof-run, added ÷ gprof's" "$(added gcc-pgrun) / $(added gcc-gprof)" '<=' 1.1
target "lean, added ÷ gprof's" "$(added gcc-lean) / $(added gcc-gprof)" '<=' 0.55
target 'sampling alone, added' "100 * $(added gcc-sampled) / $(cpu gcc-plain)" '<=' 2 %

interpreter_workload 'interpreter, clang' 1
race clang-plain clang-gprof clang-afterempty clang-after
check_call_seqs clang-after
target "after inlining, added ÷ gprof's" "$(added clang-after) / $(added clang-gprof)" '<=' 0.85

interpreter_workload 'interpreter, traced' 1
race gcc-plain gcc-uftrace gcc-callgrind

interpreter_workload 'interpreter, dearer hooks' 1
race gcc-plain gcc-empty gcc-instrument gcc-portable
check_call_seqs gcc-instrument
target "-finstrument-functions ÷ empty hooks" "$(cpu gcc-instrument) / $(cpu gcc-empty)" '<=' 1.5
target "all calls less main's call_seqs" \
    "$(figure gcc-instrument summary.calls) - $(figure gcc-instrument functions name=main call_seqs)" == 0
target 'size of the profile' "$(bytes gcc-instrument) / 1e6" '<' 2 MB

time_command flat gcc-instrument cprof-report
time_command graph gcc-instrument cprof-report --call-graph
time_command lines gcc-instrument cprof-report --lines
target 'cprof-report' "$(wall flat)" '<' 0.2 s
target 'cprof-report --call-graph' "$(wall graph)" '<' 0.2 s
target 'cprof-report --lines' "$(wall lines)" '<' 0.5 s
