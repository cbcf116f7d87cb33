# shellcheck shell=sh disable=SC2034,SC2154
# Whole stacks of programs without frame pointers: their cost, and how they compare with perf's.

define_build stacksheap 'cprof-run with heap' plain.alone cprof cprof-run --events cpu,heap

# perf_record NAME BYTES: of the stack to copy for each sample.
perf_record() {
    # shellcheck disable=SC2086 # A list of words.
    perf record -q -N -e cpu-clock -F 250 --call-graph "dwarf,$2" -o "$1.data" \
        "$BENCH/$workload/gcc-plain.alone" $arguments >/dev/null
}

# first_names: for each function of the C library, a line with its name and the first name at its
# address. perf says `cfree` and `memmove` where cprof says `free` and `memcpy`.
first_names() {
    perf buildid-list -H -i whole.data | grep '/libc[.-]' | while read -r id path; do
        nm -D "$path"
        nm "/usr/lib/debug/.build-id/$(echo "$id" | sed 's|..|&/|').debug" || nm "$path"
    done 2>/dev/null | awk '$2 ~ /^[TtWw]$/ { sub(/@.*/, "", $3); if (!first[$1]) first[$1] = $3; print $3, first[$1] }'
}

# The greatest difference, in standard errors, among the 20 largest totals of functions with names.
worst_difference() {
    cprof-report --format json --no-demangle "$race/gcc-sampled/cprof.out" >report.json
    json report.json functions name,total.cpu | grep -v '^\[' | sort -k 2 -gr | head -n 20 >totals
    first_names >names
    perf script -i whole.data --no-inline --no-demangle --max-stack 1000 -F ip,sym 2>/dev/null |
        awk -v all="$(json report.json events name=cpu total)" \
            -v samples="$(json report.json events name=cpu samples)" '
        function usual(name) { sub(/@.*/, "", name); if (name in first) name = first[name]; sub(/[.].*/, "", name); return name }
        FILENAME == "names" { first[$1] = $2; next }
        FILENAME == "totals" { share[$1] = $2 / all; next }
        NF == 0 { open = 0; next }
        { stacks += !open; open = 1; $2 = usual($2) }
        seen[$2] != stacks { seen[$2] = stacks; hits[$2]++ }
        END {
            for (f in share) {
                other = hits[usual(f)] / stacks; both = (share[f] + other) / 2
                error = sqrt((both * (1 - both) + 1 / stacks) * (1 / samples + 1 / stacks))
                if ((share[f] - other) ^ 2 > (worst * error) ^ 2) worst = (share[f] - other) / error
            }
            print worst < 0 ? -worst : worst + 0
        }' names totals -
}

# measure_stacks [BUILD]
measure_stacks() {
    runs=3
    race gcc-plain gcc-sampled "$@"
    ran gcc-sampled || return 0
    for build in gcc-sampled "$@"; do
        ran "$build" && cprof-report --format json "$race/$build/cprof.out" >"$race/$build/report.json"
    done
    target 'added' "100 * $(added gcc-sampled) / $(cpu gcc-plain)" '<=' 2 %
    lost=$(figure gcc-sampled functions 'name=[incomplete]' total.cpu 2>/dev/null) || lost=0
    target 'stacks complete' "100 - 100 * ${lost:-0} / $(figure gcc-sampled events name=cpu total)" '>=' 99.5 %
    if [ $# -gt 0 ] && ran "$1"; then
        target 'heap: added time an allocation' \
            "($(cpu "$1") - $(cpu gcc-sampled)) * 1e9 / $(figure "$1" events name=heap-allocations total)" '<=' 200 ns
    fi
    mkdir "$race/perf"
    if have perf && (cd "$race/perf" && perf_record usual 8192 && perf_record whole 65528); then
        target "size ÷ perf's" "$(bytes gcc-sampled) / $(wc -c <"$race/perf/usual.data")" '<' 0.1
        target "20 largest totals: worst difference from perf's, in standard errors" \
            "$(cd "$race/perf" && worst_difference)" '<=' 3.5
    else
        note "Left out: the comparison with perf's stacks, since it cannot record here."
    fi
    rm -r "$race/perf"
}

cp "$here/workloads/stacks.py" "$here/workloads/stacks.sql" "$work"
if have /usr/bin/python3; then
    workload installed-python3 'whole stacks: python3' '832040 60000' ../../stacks.py
    measure_stacks
fi
if have sqlite3; then
    workload installed-sqlite3 'whole stacks: sqlite3' 1000 '-batch -init ../../stacks.sql :memory: .quit'
    measure_stacks gcc-stacksheap
fi
make_program generate
generate 200 | gcc -E - >"$work/stacks.i"
workload installed-cc1 'whole stacks: cc1' '' '-quiet -O2 -fpreprocessed ../../stacks.i -o /dev/null'
measure_stacks gcc-stacksheap
interpreter_workload 'whole stacks: interpreter' 1
: >"$race/known"
measure_stacks
