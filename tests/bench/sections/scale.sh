# shellcheck shell=sh disable=SC2034,SC2154
# A generated program of 50,000 functions and 500,000 arcs, and one a tenth of its size.

# race_generated NAME TITLE ARCS
race_generated() {
    workload "$1" "$2" $((20 * $3)) 20
    known 'f[0-9]+' $((20 * $3))
    race gcc-plain gcc-gprof gcc-pg gcc-lean gcc-empty gcc-instrument
    for build in gcc-pg gcc-instrument; do
        ! ran $build || [ "$(figure $build arcs caller!=null calls!=null :count)" = "$3" ] ||
            wrong "$title, $build: not $3 arcs"
    done
    time_command graph gcc-pg cprof-report --call-graph
    runtime_memory="($(memory gcc-pg) - $(memory gcc-plain))"
}

race_generated small '50,000 arcs' 50000
small_added=$(added gcc-pg) small_runtime_memory=$runtime_memory
small_time=$(cpu graph) small_memory=$(memory graph)

race_generated large '500,000 arcs' 500000
runs=1 # gprof is slow at this.
time_command gprof-graph gcc-gprof gprof -b -q "$BENCH/large/gcc-pg.alone" gmon.out
target "-pg: the runtime's memory" "$runtime_memory / 1e6" '<=' 100 MB
target "-finstrument-functions: the runtime's memory" \
    "($(memory gcc-instrument) - $(memory gcc-empty)) / 1e6" '<=' 100 MB
target "-pg: the runtime's memory ÷ the small program's" "$runtime_memory / $small_runtime_memory" '<=' 12
target "-pg: added time ÷ the small program's, for ten times the calls" "$(added gcc-pg) / $small_added"
target '--call-graph: seconds' "$(cpu graph)"
target "--call-graph: gprof's time ÷ cprof's" "$(cpu gprof-graph) / $(cpu graph)" '>=' 3
target "--call-graph: time ÷ the small program's" "$(cpu graph) / $small_time" '<=' 12
target "--call-graph: memory ÷ the small program's" "$(memory graph) / $small_memory" '<=' 12
