# shellcheck shell=sh disable=SC2034,SC2154
# How far each profiler's self times agree with perf's on the plain build: the sum, over functions,
# of the smaller share. Each file here has lines `FUNCTION<tab>WEIGHT`.

overlap_hz=4000 overlap_rounds=10

# Folds clones, and the C library's several names for one function.
overlap() {
    if [ ! -s "$race/$1" ] || [ ! -s "$race/$2" ]; then echo none && return; fi
    awk -F '\t' '
        {
            side = FILENAME == ARGV[1]
            sub(/[.@].*/, "", $1); sub(/^_*(GI_+)?(libc_)?/, "", $1); sub(/^cfree$/, "free", $1)
            sub(/_(evex|avx|sse|ssse3).*/, "", $1); sub(/^memmove$/, "memcpy", $1)
            weight[side, $1] += $2; all[side] += $2; name[$1]
        }
        END {
            for (f in name) { a = weight[0, f] / all[0]; b = weight[1, f] / all[1]; sum += a < b ? a : b }
            print sum
        }' "$race/$1" "$race/$2"
}

# perf_self NAME COMPILER: writes NAME.symbol, and NAME.source, where inlined code has its own name.
perf_self() (
    progress "$title: $1"
    plain=$BENCH/interpreter/$2-plain.alone
    mkdir "$race/$1" && cd "$race/$1" || exit
    perf record -q -N -e cpu-clock:u -F $overlap_hz -o perf.data "$plain" "$arguments" >/dev/null || exit
    perf script -i perf.data -F ip,sym,symoff | awk '{ print $2 }' >places
    sed 's/+0x.*//; s/$/	1/' places >"../$1.symbol"
    nm "$plain" | awk -F '[ +]' 'FILENAME == "-" { if ($2 ~ /[tT]/) start[$3] = $1; next }
        $1 in start { print "0x" start[$1], $2; next } { print $1 "\t1" >"../'"$1"'.source" }' - places |
        while read -r start offset; do printf '%x\n' $((start + offset)); done >addresses
    addr2line -f -e "$plain" <addresses | awk 'NR % 2 { print $0 "\t1" }' >>"../$1.source"
)

# cprof_self NAME BUILD [OPTIONS]
cprof_self() (
    ran "$2" && cd "$race/$2" || exit 0
    name=$1 && shift 2
    cprof-report --format json "$@" | json - functions name,self.cpu >"../$name"
)

interpreter_workload 'interpreter, overlap with perf' $overlap_rounds
if have perf && perf record -q -N -e cpu-clock:u -o "$work/perf.data" true; then
    export CPROF_HZ=$overlap_hz
    enter gcc-plain clang-plain
    run_each gcc-sampled gcc-count gcc-gprof gcc-pg gcc-lean gcc-instrument clang-after
    unset CPROF_HZ
    perf_self perf gcc
    perf_self again gcc
    if ran clang-after; then perf_self clang clang; fi
    if ran gcc-gprof; then
        gprof -b -p "$BENCH/interpreter/gcc-pg.alone" "$race/gcc-gprof/gmon.out" |
            awk '$1 ~ /^[0-9.]+$/ { print $NF "\t" $3 }' >"$race/gprof"
    fi
    for build in gcc-sampled gcc-count gcc-pg gcc-lean gcc-instrument clang-after; do
        cprof_self $build.self $build
    done
    if ran gcc-sampled; then cprof_self joined gcc-instrument --time-from ../gcc-sampled/cprof.out; fi

    target 'perf against itself, by symbol' "$(overlap perf.symbol again.symbol)" '>' 0.9
    target 'gprof' "$(overlap perf.symbol gprof)"
    target 'cprof-run, no hooks' "$(overlap perf.symbol gcc-sampled.self)"
    target '--count' "$(overlap perf.symbol gcc-count.self)"
    target '--count: short of perf against itself by' \
        "$(overlap perf.symbol again.symbol) - $(overlap perf.symbol gcc-count.self)" '<=' 0.03
    target '-pg' "$(overlap perf.symbol gcc-pg.self)" '>=' 0.8
    target '-pg, lean' "$(overlap perf.symbol gcc-lean.self)"
    target 'clang after inlining' "$(overlap clang.symbol clang-after.self)"
    itself=$(overlap perf.source again.source)
    target 'perf against itself, by source function' "$itself" '>' 0.9
    target '-finstrument-functions' "$(overlap perf.source gcc-instrument.self)"
    target '--time-from' "$(overlap perf.source joined)"
    target '--time-from: short of perf against itself by' "$itself - $(overlap perf.source joined)" '<=' 0.03
else
    note 'Left out: the overlap with perf, which cannot record here.'
fi
