# shellcheck shell=sh
# For the cases of CPROF_COUNT.

# counted [VARIABLE=VALUE...] PROGRAM [ARGUMENTS...]: as `profile`, for a program without hooks.
counted() {
    profile CPROF_COUNT=1 "$@"
}

# graph_of NAME-REGEX: the lines of `graph calls` whose callee matches.
graph_of() {
    graph calls | awk -v names="^($1)\$" '$2 ~ names'
}

# assert_arcs NAME-REGEX: those lines are as the standard input has them.
assert_arcs() {
    sort >arcs.expected
    graph_of "$1" >arcs.actual
    assert_same arcs.expected arcs.actual
}

# inexact: the functions whose calls are a lower bound.
inexact() {
    query functions calls_exact=false name
}

# assert_random_program SEED FLAGS...: a random program's counts are those that it takes itself. Left
# out are the few functions that have no room for a jump, once their counts are seen to be bounds.
assert_random_program() {
    _seed=$1
    shift
    [ -x generate ] || $CC -o generate "$PROGRAMS/count_generate.c"
    ./generate "$_seed" >random.c
    $CC -w -pthread -DREFERENCE -o reference random.c
    ./reference 2>sum.expected | sort >all.expected
    mode_has clang || set -- -fno-ipa-icf -fno-partial-inlining "$@"
    if [ $((_seed % 2)) -eq 0 ]; then
        compile -w "$@" -fPIC -shared -DLIBRARY_ONLY -o librandom.so random.c
        build random -w "$@" -DPROGRAM_ONLY random.c ./librandom.so
    else
        build random -w "$@" random.c
    fi
    assert_status 0 launch CPROF_COUNT=1 ./random
    assert_same sum.expected stderr
    report
    graph_of 'f[0-9]+' >all.actual
    { echo none && inexact && awk 'NR == FNR { known[$2]; next } !($2 in known) { print $2 }' \
        all.actual all.expected; } | sort -u >bounds
    # With no padding between them, more of the 120 are too small for a jump. Under -Os some short
    # tail jumps are too, and their callers are then inferred; each function's sum is still exact.
    if mode_has Os || mode_has O1; then _most=25; else _most=3; fi
    if mode_has Os; then _callers=0; else _callers=1; fi
    for _side in expected actual; do
        awk -v callers=$_callers 'NR == FNR { bound[$1]; next }
            !($2 in bound) { calls[(callers ? $1 : "any") " " $2] += $3 }
            END { for (arc in calls) printf "%s %.0f\n", arc, calls[arc] }' bounds "all.$_side" | sort >"exact.$_side"
    done
    assert_same exact.expected exact.actual
    assert_between "seed $_seed: functions without an exact count" "$(grep -c '^f[0-9]' bounds || :)" 0 $_most
    # shellcheck disable=SC2016 # The words are awk's.
    assert "seed $_seed: no count is too high" awk '{ left[$2] += NR == FNR ? $3 : -$3 }
        END { for (name in left) if (left[name] < 0) exit 1 }' all.expected all.actual
}
