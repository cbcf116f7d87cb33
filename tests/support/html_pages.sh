# shellcheck shell=sh
# Writes the pages that html_page.js checks, and the JSON reports that it compares them with.
# shellcheck source=tests/support/exports.sh
. "$ROOT/tests/support/exports.sh"

write_c_pages() {
    profile_awkward_names
    cprof-report -o names.html
    program exported
    profile CPROF_HZ=0 ./exported
    cprof-report -o unsampled.html
    profile CPROF_EVENTS=cpu,heap ./exported
    cp report.json page.json
    cprof-report -o page.html
    cprof-report --function fib -o filtered.html
    cprof-report --thread second -o second.html
    cprof-report --thread second -o second.json
    cprof-report --inverted -o inverted.html
    launch CPROF_OUTPUT=after.out ./exported second different
    cprof-report after.out --diff cprof.out -o diff.html
    cprof-report after.out --diff cprof.out --thread second -o second-diff.html
    awk 'BEGIN { print "static void leaf(void) {}\nint main(void) {"
        for (i = 0; i < 2000; i++) print "leaf();"
        print "}" }' >long.c
    build long long.c
    launch CPROF_HZ=0 CPROF_OUTPUT=long.out ./long
    cprof-report long.out -o long.html
    program fib
    launch CPROF_OUTPUT=busy.out ./fib 35 >fib.txt
    cprof-report busy.out -o busy.html
}

write_cxx_pages() {
    cp "$PROGRAMS/page_shapes.cc" first.cc
    { echo '#define SECOND_UNIT' && cat first.cc; } >second.cc
    build shapes -std=c++17 first.cc second.cc
    launch CPROF_EVENTS=cpu,wall,heap CPROF_OUTPUT=shapes.out ./shapes
    launch CPROF_EVENTS=cpu,wall,heap CPROF_OUTPUT=rerun.out ./shapes different
    cprof-report shapes.out -o shapes.html
    # Most of the run, however slowly the program started.
    cprof-report shapes.out -o shapes.json
    json shapes.json summary.wall_seconds | awk '{ printf "%.3f..%.3f", 0.3 * $1, 0.9 * $1 }' >range
    cprof-report shapes.out --during "$(cat range)" -o during.json
    cprof-report rerun.out -o rerun.html
    cprof-report rerun.out --diff shapes.out -o shapes-diff.html
}

write_pages_of_each_kind() {
    program page_kinds
    launch CPROF_EVENTS=cpu,wall,heap-live CPROF_LATENCY=request CPROF_OUTPUT=live.out ./page_kinds
    cprof-report live.out -o live.html
    cprof-report live.out --diff live.out -o live-diff.html
    cprof-report live.out --since early.out -o growth.html
    launch CPROF_OUTPUT=sorted.out ./page_kinds
    cprof-report sorted.out -o sorted.html
    launch CPROF_CONTEXTS=1 CPROF_OUTPUT=contexts.out ./page_kinds
    cprof-report contexts.out -o contexts.html
    [ "$(uname -m)" = x86_64 ] || return 0
    compile -o count_shapes "$PROGRAMS/count_shapes.c" "$FIXTURES/count/shapes.s"
    cprof-run --count -o bounds.out ./count_shapes
    cprof-report bounds.out -o bounds.html
}

write_pages() {
    write_pages_of_each_kind
    write_c_pages
    write_cxx_pages
}
