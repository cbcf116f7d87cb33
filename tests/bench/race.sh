# shellcheck shell=sh
# Runs builds of a workload against each other, and keeps their figures for a section to use.
# shellcheck disable=SC2034,SC2153,SC2154 # Variables are shared with the other scripts here.

# workload NAME TITLE OUTPUT [ARGUMENTS]: starts a row of the table. NAME is the program, and OUTPUT
# the last line that it must print.
workload() {
    workload=$1 title=$2 expected_output=$3 arguments=${4:-} runs=$RUNS repeats=1
    race=$(mktemp -d "$work/$1.XXXXXX")
    : >"$race/known"
    echo "$title" >"$race/title"
    echo "$race" >>"$work/races"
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
            if (worst) printf "%+.3g%%\n", 100 * worst; else print "yes"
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
    case $tool in none | sampler | other) exit 0 ;; esac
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

# race BUILD...: runs them all at once on one core, again and again until each has made its runs. The
# kernel switches between them every few milliseconds, so all meet the same noise.
race() {
    have taskset || return 0
    enter "$@"
    case ${entrants# } in *' '*) ;; *) [ $# -eq 1 ] || return 0 ;; esac # Nothing to compare.
    progress "$title: racing"
    core=$(taskset -cp $$ | sed 's/.*: //; s/[-,].*//')
    mkdir -p "$race/short-of-runs"
    for build in $entrants; do : >"$race/short-of-runs/$build"; done
    for build in $entrants; do keep_running "$build" & done
    wait
    for build in $entrants; do
        if [ -f "$race/$build.failed" ]; then lose "$build"; else add_ratio "$build"; fi
    done
}

keep_running() {
    describe "$1"
    pin="taskset -c $core" run=0
    while [ -n "$(ls "$race/short-of-runs")" ]; do
        run_once "$1" $((run += 1)) || { : >"$race/$1.failed" && break; }
        if is_tracer; then break; fi
        [ "$run" -ne "$runs" ] || rm "$race/short-of-runs/$1"
    done
    rm -f "$race/short-of-runs/$1"
}

# take_turns BUILD...: gives each run the whole machine, for what a shared core would hide: threads
# that contend, and elapsed time. Then `add_ratios` puts their times in the row, if they belong there.
take_turns() {
    enter "$@"
    run=0
    while [ $((run += 1)) -le "$runs" ]; do
        progress "$title: run $run of $runs"
        for build in $entrants; do run_once "$build" "$run" || lose "$build"; done
    done
    for build in $entrants; do check_exact "$build"; done
}

# run_each BUILD...: once, for the profile and not the time.
run_each() {
    runs=1
    take_turns "$@"
    runs=$RUNS
}

# lose BUILD: its run failed, so it has no figures.
lose() {
    describe "$1"
    rm -rf "${race:?}/$1"
    entrants=$(echo "$entrants " | sed "s/ $1 / /")
    case $tool in
    cprof | sampler | none) wrong "$title, $label: the run failed" ;;
    *) note "Left out: $title, $label, whose run failed." ;;
    esac
}

# check_exact BUILD: sets `miscount` to its worst error, if it has one.
check_exact() {
    describe "$1"
    miscount=$(grep -sv yes "$race/$1/exact" | sort | head -n 1)
    [ "$tool" != cprof ] || [ -z "$miscount" ] || wrong "$title, $label: counts are not exact"
}

# add_ratio BUILD: its time over the plain build's, and what is remarkable about its output.
add_ratio() {
    check_exact "$1"
    if [ "$1" = "$compiler-plain" ]; then
        add_cell plain "$(time_text "$(cpu "$1")")"
        return
    fi
    remark=${miscount:+counts $miscount}
    [ "$(bytes "$1")" -lt 10000000 ] || remark="${remark:+$remark, }$(size_text "$(bytes "$1")")"
    add_cell ratios "$label $(round "$(calculate "$(cpu "$1") / $(cpu "$compiler-plain")")")${remark:+ ($remark)}"
}

add_ratios() {
    for build in $entrants; do add_ratio "$build"; done
}

# A build's figures, or `none` if it did not run. Times and memory are the mean of its runs.

mean() {
    if ran "$2"; then
        awk -v field="$1" '{ sum += $field } END { printf "%.9f\n", sum / NR }' "$race/$2/times"
    else
        echo none
    fi
}

cpu() {
    mean 1 "$1"
}

wall() {
    mean 2 "$1"
}

memory() {
    mean 3 "$1"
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
