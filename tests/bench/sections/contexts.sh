# shellcheck shell=sh disable=SC2034,SC2154
# What CPROF_CONTEXTS costs the interpreter, and that its profile stops growing.

# context_bytes BUILD: the profile's records of contexts, without those of samples and their times.
context_bytes() {
    if ran "$1"; then
        (cd "$race/$1" && cprof-report --dump --format csv | awk '
            match($0, /\(context\) size=[0-9]+/) { n += substr($0, RSTART + 15, RLENGTH - 15) }
            END { print n + 0 }')
    else
        echo none
    fi
}

define_build pgcontexts '-pg with contexts' pg.cprof cprof CPROF_CONTEXTS=1
define_build contexts 'with contexts' instrument.cprof cprof CPROF_CONTEXTS=1

interpreter_workload 'interpreter, contexts' 1
runs=1
race gcc-plain gcc-pg gcc-pgcontexts gcc-instrument gcc-contexts
target '-pg, time ÷ that without' "$(cpu gcc-pgcontexts) / $(cpu gcc-pg)" '<=' 1.3
target '-finstrument-functions, likewise' "$(cpu gcc-contexts) / $(cpu gcc-instrument)" '<=' 1.3
target 'size of the profile' "$(bytes gcc-contexts) / 1e6" '<=' 30 MB
target 'memory added' "($(memory gcc-contexts) - $(memory gcc-instrument)) / 1e6" '<=' 30 MB
short_size=$(bytes gcc-pgcontexts) short_contexts=$(context_bytes gcc-pgcontexts)

interpreter_workload 'interpreter, contexts, 10× as long' 10
run_each gcc-pgcontexts
target "-pg, size ÷ the short run's" "$(bytes gcc-pgcontexts) / $short_size" '<=' 1.2
target 'the contexts alone, likewise' "$(context_bytes gcc-pgcontexts) / $short_contexts" '<=' 1.2
