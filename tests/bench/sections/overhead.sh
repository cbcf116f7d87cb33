# shellcheck shell=sh disable=SC2034,SC2154
# Rebuilds the interpreter with the flags that --overhead gives.

interpreter_workload 'interpreter, for --overhead' 1
runs=1
race gcc-plain gcc-instrument
if ran gcc-instrument; then
    cprof-report --overhead "$race/gcc-instrument/cprof.out" |
        grep -oe "-finstrument-functions-exclude-function-list=[^ ]*" | head -n 1 >"$work/flags"
    [ -s "$work/flags" ] || die '--overhead gave no flags'
    cmp -s "$work/flags" "$BENCH/excluded.flags" || cp "$work/flags" "$BENCH/excluded.flags"

    interpreter_workload 'interpreter, rebuilt' 1
    race gcc-plain gcc-instrument gcc-excluded
    target "Added time ÷ the first build's" "$(added gcc-excluded) / $(added gcc-instrument)" '<=' 0.5
fi

# Some counts vary from run to run. The rest, those steady in both builds, must agree.
if ran gcc-excluded && [ "$runs" -ge 3 ]; then
    awk -F '\t' -v runs="$runs" '
        { build = FILENAME ~ /gcc-excluded.counts/; if (++seen[build, $0] == runs) steady[build, $1] = $2; name[$1] }
        END {
            for (f in name) if ((0, f) in steady && (1, f) in steady) { compared++; changed += steady[0, f] != steady[1, f] }
            print compared + 0, compared ? changed : "none"
        }' "$race"/gcc-instrument/counts.* "$race"/gcc-excluded/counts.* >"$work/changed"
    read -r compared changed <"$work/changed"
    target "Of $compared remaining functions with steady counts, those that changed" "$changed" == 0
fi
