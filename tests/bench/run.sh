#!/bin/sh
# Runs the named sections for `make bench`, and prints Markdown. Fails if cprof got a count wrong or
# harmed a program; a missed target is only reported, since a busy machine can cause one.
set -eu
export LC_ALL=C
# shellcheck disable=SC2046 # A list of names.
unset $(env | sed -n 's/^\(CPROF_[A-Z_]*\)=.*/\1/p') MAKEFLAGS

here=$(cd "$(dirname "$0")" && pwd)
build_as_given=$BUILD bench_as_given=$BENCH # make cannot take a space in a path.
BUILD=$(cd "$BUILD" && pwd) BENCH=$(cd "$BENCH" && pwd) RUNS=${RUNS:-5}
PATH=$BUILD/bin:$BUILD/tests/bin:$BENCH:$PATH
work=$(mktemp -d "$BENCH/run.XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 130' HUP INT TERM
touch "$work/rows" "$work/targets" "$work/notes"

progress() {
    echo "bench: $*" >&2
}

die() {
    progress "$@"
    exit 1
}

note() {
    grep -qxFe "- $*" "$work/notes" || echo "- $*" >>"$work/notes"
}

wrong() {
    note "**Wrong:** $*."
    touch "$work/wrong"
}

have() {
    command -v "$1" >/dev/null && return
    note "Left out: what needs $1, which is not installed."
    return 1
}

make_program() {
    make -s BUILD="$build_as_given" BENCH="$bench_as_given" DUKTAPE="$DUKTAPE" "$bench_as_given/$1" >&2
}

# calculate EXPRESSION: `none` if a figure in it is, or if it divides by zero.
calculate() {
    case $1 in
    *none* | *null*) echo none ;;
    *) awk "BEGIN { printf \"%.9f\", $1 }" 2>/dev/null | grep -v -e inf -e nan || echo none ;;
    esac
}

round() {
    awk -v x="$1" 'BEGIN { places = (x * x < 10000) + (x * x < 100) + (x * x < 1); printf "%." places "f", x }'
}

time_text() {
    case $1 in
    0.0*) echo "$(round "$(calculate "$1 * 1000")") ms" ;;
    *) echo "$(round "$1") s" ;;
    esac
}

size_text() {
    if [ "$1" -lt 1000000 ]; then
        echo "$(round "$(calculate "$1 / 1e3")") kB"
    else
        echo "$(round "$(calculate "$1 / 1e6")") MB"
    fi
}

# target WHAT EXPRESSION RELATION LIMIT [UNIT]: a row about the current workload. With no RELATION
# it is a figure for comparison.
target() {
    value=$(calculate "$2") unit=${5:+ $5} goal='' verdict=''
    [ $# -eq 2 ] || goal="$(echo "$3" | sed 's/<=/≤/; s/>=/≥/; s/==/=/') $4$unit"
    if [ "$value" = none ]; then
        [ -z "$BUILDS" ] || return 0
        value='' verdict='not measured'
    else
        [ $# -eq 2 ] || verdict=$(awk "BEGIN { print ($value $3 $4) ? \"met\" : \"**missed**\" }")
        case $value in *.000000000) value=${value%.*}$unit ;; *) value=$(round "$value")$unit ;; esac
    fi
    echo "| ${title:?} | $1 | $value | $goal | $verdict |" >>"$work/targets"
}

# print_part FILE [HEADING-LINE...]: unless it is empty.
print_part() {
    part=$work/$1
    shift
    [ ! -s "$part" ] || { printf '%s\n' '' "$@" && cat "$part"; }
}

# shellcheck source=tests/bench/builds.sh
. "$here/builds.sh"
# shellcheck source=tests/bench/race.sh
. "$here/race.sh"

for section; do
    [ -f "$here/sections/$section.sh" ] || die "no section '$section'; see $here/sections"
done
for section; do
    # shellcheck source=/dev/null
    . "$here/sections/$section.sh"
done

processor=$(sed -n 's/^model name[^:]*: //p' /proc/cpuinfo | head -n 1)
echo "${processor:-$(uname -m)}, $(nproc) cores; gcc $(gcc -dumpfullversion)," \
    "clang $(clang -dumpversion 2>/dev/null || echo absent); the least of $RUNS runs."
print_part rows '| Work | Build | CPU time | × plain | Output | Exact counts |' '|---|---|--:|--:|--:|---|'
print_part targets '| Work | Figure | Measured | Target | |' '|---|---|--:|--:|---|'
print_part notes
[ ! -f "$work/wrong" ]
