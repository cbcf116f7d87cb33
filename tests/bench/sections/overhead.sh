# shellcheck shell=sh disable=SC2034,SC2154
# Rebuilds the interpreter with the flags that --overhead gives.

define_build excluded 'with the flags from --overhead' excluded.cprof cprof

interpreter_workload 'interpreter, for --overhead' 1
run_each gcc-instrument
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
    awk -F '\t' '
        FNR == 1 { build = FILENAME ~ /gcc-excluded.counts/; runs[build]++ }
        { seen[build, $1, $2]++; calls[build, $1] = $2; name[$1] }
        function steady(b, f) { return seen[b, f, calls[b, f]] == runs[b] }
        END {
            for (f in name) if (steady(0, f) && steady(1, f)) { compared++; changed += calls[0, f] != calls[1, f] }
            print compared + 0, compared ? changed : "none"
        }' "$race"/gcc-instrument/counts.* "$race"/gcc-excluded/counts.* >"$work/changed"
    read -r compared changed <"$work/changed"
    target "Of $compared remaining functions with steady counts, those that changed" "$changed" == 0
fi
