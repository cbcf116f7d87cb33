# shellcheck shell=sh disable=SC2034,SC2154
# The timeline stays within its megabyte, however long the run. The high rate fills it in a second.

timeline_bytes() {
    if ran "$1"; then
        (cd "$race/$1" && cprof-report --dump --format csv | awk -F , '
            match($0, /\(moment\) size=[0-9]+/) { n += substr($0, RSTART + 14, RLENGTH - 14) }
            END { print n + 0 }')
    else
        echo none
    fi
}

define_build dense 'at 50,000 Hz' plain.alone sampler cprof-run --hz 50000

interpreter_workload 'interpreter, 1 run' 1
run_each gcc-dense
target 'Size of the timeline' "$(timeline_bytes gcc-dense) / 1048576" '<=' 1 MiB

interpreter_workload 'interpreter, 10× as long' 10
run_each gcc-dense
target 'Size of the timeline' "$(timeline_bytes gcc-dense) / 1048576" '<=' 1 MiB
