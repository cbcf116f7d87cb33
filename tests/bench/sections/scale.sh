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

workload small '50,000 arcs, 200 times' 10000000 200
known 'f[0-9]+' 10000000
race gcc-plain gcc-gprof gcc-pg
target "-pg, added ÷ gprof's" "$(added gcc-pg) / $(added gcc-gprof)" '<=' 1.5

workload large '500,000 arcs, once' 500000 1
race gcc-plain gcc-pg gcc-empty gcc-instrument
for build in pg instrument; do
    describe "gcc-$build"
    target "$label, a new arc" "1e6 * $(added "gcc-$build") / 500000" '<=' 1 µs
    target 'and its size' "$(bytes "gcc-$build") / 500000" '<=' 100 bytes
done

race_generated large '500,000 arcs' 500000
target "-pg, added ÷ gprof's" "$(added gcc-pg) / $(added gcc-gprof)" '<=' 2.5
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
