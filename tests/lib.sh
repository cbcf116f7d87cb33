# shellcheck shell=sh
# What every case can use. tests/run sources this and then the case, under `set -eu`, in an empty
# folder, with $ROOT, $BUILD and $CC set and the programs under test on the PATH. An assertion that
# fails lets the case go on; any other command that fails ends it.

export PROGRAMS="$ROOT/tests/programs" FIXTURES="$ROOT/tests/fixtures"

pass() {
    echo ok >>"$RESULTS"
}

fail() {
    echo fail >>"$RESULTS"
    printf 'failed: %s\n' "$*" >&2
}

finish() {
    echo end >>"$RESULTS"
    exit 0
}

# skip_part REASON, skip REASON: for hardware or a permission that the machine lacks.
skip_part() {
    printf 'skip %s\n' "$*" >>"$RESULTS"
}

skip() {
    skip_part "$@"
    finish
}

# missing WHAT: something that could be installed is not there. A failure under STRICT.
missing() {
    if [ -n "${STRICT:-}" ]; then fail "needs $1"; else skip_part "needs $1"; fi
}

# have PROGRAM...: for `if have dot; then`; otherwise that part is skipped.
have() {
    for _program; do
        command -v "$_program" >/dev/null && continue
        missing "$_program"
        return 1
    done
}

# need PROGRAM...: without them the rest of the case is skipped.
need() {
    have "$@" || finish
}

need_perf_events() {
    perf_allowed || skip 'the kernel allows no perf events'
}

# can_confine RESTRICTION: see confine.c. If not, that part is skipped.
can_confine() {
    confine "$1" true && return
    skip_part "the kernel cannot impose $1"
    return 1
}

# assert WHAT COMMAND...
assert() {
    _what=$1
    shift
    if "$@"; then pass; else fail "$_what: $*"; fi
}

# assert_equal WHAT ACTUAL EXPECTED
assert_equal() {
    if [ "$2" = "$3" ]; then pass; else fail "$1: got '$2', expected '$3'"; fi
}

# assert_between WHAT ACTUAL LOW HIGH: decimal numbers, bounds included. One with a fraction is a
# measured time or share, which chance may put out of bounds; see `missed_by_chance` in tests/run.
assert_between() {
    if awk 'BEGIN { number = ARGV[1] ~ /^-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?$/
        exit !(number && ARGV[1] + 0 >= ARGV[2] + 0 && ARGV[1] + 0 <= ARGV[3] + 0) }' "$2" "$3" "$4"
    then pass; else
        fail "$1: got '$2', expected $3 to $4"
        case $2 in *.*[1-9]*) echo measured >>"$RESULTS" ;; esac
    fi
}

# assert_contains FILE TEXT, assert_lacks FILE TEXT, assert_matches FILE EXTENDED-REGEX
assert_contains() {
    if grep -Fq -e "$2" "$1"; then pass; else fail "$1 lacks '$2': $(head -n 20 "$1")"; fi
}

assert_lacks() {
    if [ -f "$1" ] && ! grep -F -e "$2" "$1" >&2; then pass; else fail "$1 should lack '$2'"; fi
}

assert_matches() {
    if grep -Eq -e "$2" "$1"; then pass; else fail "$1 lacks /$2/: $(head -n 20 "$1")"; fi
}

# assert_empty FILE
assert_empty() {
    if [ -f "$1" ] && [ ! -s "$1" ]; then pass; else fail "$1 is not empty: $(head -n 20 "$1")"; fi
}

# assert_same EXPECTED-FILE ACTUAL-FILE: `-` is the standard input, as for a here-document.
assert_same() {
    if diff -u "$1" "$2" >&2; then pass; else fail "$2 is not as expected"; fi
}

# assert_status STATUS COMMAND...: leaves what it printed in the files `stdout` and `stderr`.
assert_status() {
    _expected=$1
    shift
    # In a subshell, so that this shell's words about a fatal signal stay out of the file.
    ("$@") >stdout 2>stderr && _status=0 || _status=$?
    if [ "$_status" -eq "$_expected" ]; then
        pass
    else
        fail "$*: status $_status, expected $_expected: $(head -n 20 stderr)"
    fi
}

# wait_for FILE: until it has something in it. The case's time limit ends the wait.
wait_for() {
    until [ -s "$1" ]; do sleep 0.05; done
}

# calculate EXPRESSION: in floating point. Prints nothing unless it is all numbers, so that a `null`
# cannot pass for zero.
calculate() {
    case $1 in
    *[a-df-z]*) echo "not a calculation: $1" >&2 ;;
    *) awk "BEGIN { printf \"%.9f\\n\", $1 }" ;;
    esac
}

# shellcheck source=tests/support/figures.sh
. "$ROOT/tests/support/figures.sh"
# shellcheck source=tests/support/toolchain.sh
. "$ROOT/tests/support/toolchain.sh"
