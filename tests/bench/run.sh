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
mkdir "$work/builds"
touch "$work/races" "$work/notes"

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
    echo "$(round "$(calculate "$1 / 1e6")") MB"
}

# add_cell COLUMN TEXT: adds to the current workload's row.
add_cell() {
    progress "${title:?}: $2"
    echo "$2" >>"${race:?}/$1.cell"
}

# target WHAT EXPRESSION [RELATION LIMIT [UNIT]]: with no RELATION it is a figure for comparison.
target() {
    value=$(calculate "$2") unit=${5:+ $5} goal=''
    if [ "$value" = none ]; then
        [ -n "$BUILDS" ] || add_cell targets "$1: not measured"
        return
    fi
    if [ $# -gt 2 ]; then
        verdict=$(awk "BEGIN { if (!($value $3 $4)) print \", **missed**\" }")
        goal=" ($(echo "$3" | sed 's/<=/≤/; s/>=/≥/; s/==/=/') $4$verdict)"
    fi
    case $value in *.000000000) value=${value%.*} ;; *) value=$(round "$value") ;; esac
    add_cell targets "$1: $value$unit$goal"
}

# cell FILE SEPARATOR
cell() {
    [ ! -f "$1" ] || awk -v separator="$2" '{ printf "%s%s", (NR > 1 ? separator : ""), $0 }' "$1"
}

print_rows() {
    while read -r row; do
        [ -f "$row/plain.cell" ] || [ -f "$row/targets.cell" ] || continue
        printf '| %s | %s | %s | %s |\n' "$(cat "$row/title")" "$(cell "$row/plain.cell" ', ')" \
            "$(cell "$row/ratios.cell" '<br>')" "$(cell "$row/targets.cell" '<br>')"
    done <"$work/races"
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
    "clang $(clang -dumpversion 2>/dev/null || echo absent)."
printf '%s\n' '' '| Work | Plain | × plain | Figures (target) |' '|---|--:|---|---|'
print_rows
[ ! -s "$work/notes" ] || { echo && cat "$work/notes"; }
[ ! -f "$work/wrong" ]
