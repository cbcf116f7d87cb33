# shellcheck shell=sh
# Runs builds of a workload against each other, and keeps their figures for a section to use.
# shellcheck disable=SC2034,SC2153,SC2154 # Variables are shared with the other scripts here.

# workload NAME TITLE OUTPUT [ARGUMENTS]: the next race's program, and what it must print.
workload() {
    workload=$1 title=$2 expected_output=$3 arguments=${4:-} runs=$RUNS repeats=1
    race=$(mktemp -d "$work/$1.XXXXXX")
    : >"$race/known"
}

# known PATTERN CALLS: the functions whose whole names match make this many calls together.
known() {
    echo "$1 $2" >>"$race/known"
}

# interpreter_workload TITLE ROUNDS
interpreter_workload() {
    sed "\$s/^/for (var round = 0; round < $2; round++) /" "$here/workloads/interpreter.js" >"$work/$2.js"
    [ "$2" -gt 1 ] || cp "$here/workloads/interpreter.js" "$work/1.js"
    workload interpreter "$1" '196418 1075402891 655 60000 30000' "../../$2.js"
    known duk_bi_array_prototype_sort "$2"
    known duk_bi_json_object_parse $((300 * $2))
    known duk_bi_string_prototype_replace $((40000 * $2))
}

# check_counts FILE: prints `yes`, or the worst error.
check_counts() {
    awk -F '\t' '
        FILENAME == ARGV[1] { split($0, word, " "); want[word[1]] = word[2]; next }
        { for (pattern in want) if ($1 ~ "^(" pattern ")([.(].*)?$") got[pattern] += $2 }
        END {
            for (pattern in want) {
                error = got[pattern] / want[pattern] - 1
                if (error * error > worst * worst) worst = error
            }
            if (worst) printf "no, %+.3g%%\n", 100 * worst; else print "yes"
        }' "$race/known" "$1"
}

# run_once BUILD RUN: leaves the profiler's output in the build's folder.
run_once() (
    describe "$1"
    mkdir -p "$race/$1" && cd "$race/$1" && rm -f cprof.out* gmon.out || exit
    # shellcheck disable=SC3045 # Every shell has ulimit -f; its unit is 512 bytes.
    if is_tracer; then ulimit -f $((2 * trace_limit_kb)); fi
    # shellcheck disable=SC2086,SC2163 # Lists of words.
    (
        [ -z "$settings" ] || export $settings
        exec ${pin:-} measure times "$repeats" $launcher "$BENCH/$program" $arguments >output
    ) || exit
    [ "$(tail -n 1 output)" = "$expected_output" ] || die "$title, $label: printed $(cat output)"
    output_bytes >bytes
    case $tool in none | sampler) exit 0 ;; esac
    [ -s "$race/known" ] || exit 0
    "counts_$tool" >"counts.$2" || exit
    check_counts "counts.$2" >>exact
)

# enter BUILD...: makes those that can run, and lists them in `entrants`.
enter() {
    entrants=''
    for build; do
        describe "$build"
        case " ${BUILDS:-$build} $compiler-plain " in *" $build "*) ;; *) continue ;; esac
        available || continue
        progress "$title: building $program"
        make_program "$program"
        entrants="$entrants $build"
    done
}

# race BUILD...: interleaved, so that a change in the machine's speed touches all alike.
race() {
    enter "$@"
    run=0
    while [ $((run += 1)) -le "$runs" ]; do
        progress "$title: run $run of $runs"
        for build in $entrants; do
            describe "$build"
            if is_tracer && [ "$run" -gt 1 ]; then continue; fi
            run_once "$build" "$run" || lose "$build"
        done
    done
    for build in $entrants; do add_row "$build"; done
}

# race_together BUILD...: all at once on one core, until the last named has made its runs. Each
# build's time is the mean of its own.
race_together() {
    enter "$@"
    progress "$title: running"
    for build in $entrants; do
        (
            pin="taskset -c $(taskset -cp $$ | sed 's/.*: //; s/[-,].*//')" run=0
            until [ -f "$race/over" ] || { [ "$build" = "${entrants##* }" ] && [ $run -ge "$runs" ]; }; do
                run_once "$build" $((run += 1)) || { : >"$race/$build.failed" && break; }
            done
            [ "$build" != "${entrants##* }" ] || : >"$race/over"
        ) &
    done
    wait
    for build in $entrants; do
        describe "$build"
        if [ -f "$race/$build.failed" ]; then lose "$build" && continue; fi
        mean=$(awk '{ cpu += $1 } END { print cpu / NR }' "$race/$build/times")
        echo "$mean" >"$race/$build/times"
        add_row "$build"
    done
}

# lose BUILD: its run failed, so it has no figures.
lose() {
    rm -rf "${race:?}/$1"
    entrants=$(echo "$entrants " | sed "s/ $1 / /")
    case $tool in
    cprof | sampler | none) wrong "$title, $label: the run failed" ;;
    *) note "Left out: $title, $label, whose run failed." ;;
    esac
}

add_row() {
    describe "$1"
    exact='' size=''
    [ ! -f "$race/$1/exact" ] || exact=$(sort "$race/$1/exact" | head -n 1)
    [ "$tool" = none ] || size=$(size_text "$(bytes "$1")")
    [ "$tool" != cprof ] || [ "${exact:-yes}" = yes ] || wrong "$title, $label: counts are not exact"
    ratio=$(calculate "$(cpu "$1") / $(cpu "$compiler-plain")")
    printf '| %s | %s | %s | %s | %s | %s |\n' "$title" "$label" "$(time_text "$(cpu "$1")")" \
        "$(round "$ratio")" "$size" "$exact" >>"$work/rows"
}

# A build's figures, or `none` if it did not run. Times and memory are the least of its runs.

least() {
    if [ -f "$race/$2/times" ]; then cut -d ' ' -f "$1" "$race/$2/times" | sort -n | head -n 1; else echo none; fi
}

cpu() {
    least 1 "$1"
}

wall() {
    least 2 "$1"
}

memory() {
    least 3 "$1"
}

added() {
    echo "($(cpu "$1") - $(cpu "${1%%-*}-plain"))"
}

bytes() {
    cat "$race/$1/bytes" 2>/dev/null || echo none
}

ran() {
    [ -f "$race/$1/times" ]
}

# figure BUILD STEP...: from its last report; see tests/support/json.c.
figure() {
    if ran "$1"; then (cd "$race/$1" && shift && json report.json "$@"); else echo none; fi
}

# time_command NAME BUILD COMMAND...: runs it in the build's folder; NAME then has figures too.
time_command() (
    ran "$2" || exit 0
    progress "$title: $1"
    log=$race/$1/times run=0
    mkdir "$race/$1" && cd "$race/$2" && shift 2 || exit
    while [ $((run += 1)) -le "$runs" ]; do
        measure "$log" 1 "$@" >/dev/null || { wrong "$title: $* failed" && rm -f "$log" && exit; }
    done
)
