# shellcheck shell=sh
# The ways to build and run a workload, and how to read each profiler's results.
# shellcheck disable=SC2034,SC2154 # Variables are shared with the other scripts here.

# define_build KIND LABEL HOOKS.LINK TOOL [VARIABLE=VALUE...] [LAUNCHER...]: makes gcc-KIND and
# clang-KIND builds that a section can race. bench.mk says what HOOKS.LINK can be. TOOL is `cprof`,
# `sampler` for cprof without counts, `none`, another with a counts_TOOL below, or `other`.
define_build() {
    (IFS='|' && echo "$*") >"$work/builds/$1"
}

define_build plain plain plain.alone none
define_build empty 'empty hooks' instrument.empty none
define_build afterempty 'empty hooks' after.empty none
define_build env env plain.alone none env
define_build gprof gprof pg.alone gprof
define_build instrument -finstrument-functions instrument.cprof cprof
define_build after 'after inlining' after.cprof cprof
define_build pg -pg pg.cprof cprof
define_build lean lean pg.cprof cprof CPROF_LEAN=1
define_build portable '-pg without assembly' pg.portable cprof
define_build pgrun '-pg under cprof-run' pg.alone cprof cprof-run
define_build sampled cprof-run plain.alone sampler cprof-run
define_build count --count plain.alone cprof cprof-run --count
define_build uftrace uftrace pg.alone uftrace uftrace record --no-event
define_build callgrind callgrind plain.alone callgrind \
    valgrind -q --tool=callgrind --callgrind-out-file=callgrind.out

# describe COMPILER-KIND: sets `compiler`, `label`, `program`, `tool`, `settings` and `launcher`.
describe() {
    [ -f "$work/builds/${1#*-}" ] || die "no such build: $1"
    IFS='|' read -r _ label program tool launcher <"$work/builds/${1#*-}"
    compiler=${1%%-*} settings=''
    program=$workload/$compiler-$program
    # shellcheck disable=SC2046 # A list of words.
    set -- $(echo "$launcher" | tr '|' ' ')
    while case ${1:-} in [A-Z]*=*) ;; *) false ;; esac; do
        settings="$settings $1"
        shift
    done
    launcher=$*
}

is_tracer() {
    [ "$tool" = uftrace ] || [ "$tool" = callgrind ]
}

# uftrace writes 32 bytes a call: about 3 GB for these workloads. It is deleted at once.
trace_limit_kb=4000000

# Whether the machine can run the build last described.
available() {
    have "$compiler" || return
    if [ -f "$here/workloads/$workload.cc" ]; then have "${compiler%cc}++" || return; fi
    if is_tracer && [ "$TRACERS" = no ]; then return 1; fi
    case $tool in
    gprof) have gprof ;;
    callgrind | other) have "${launcher%% *}" ;;
    uftrace)
        have uftrace || return
        [ "$(df -Pk "$work" | awk 'NR == 2 { print $4 }')" -gt $((2 * trace_limit_kb)) ] && return
        note 'Left out: uftrace, which needs 8 GB of free disk.'
        return 1
        ;;
    esac
}

# Each of these runs in the folder of a finished run. output_bytes prints the size of what the
# profiler wrote, and counts_TOOL a line `FUNCTION<tab>CALLS` for each function.

output_bytes() {
    find . -type f \( -name 'cprof.out*' -o -name gmon.out -o -name callgrind.out \
        -o -path './uftrace.data/*' \) -exec wc -c {} \; | awk '{ n += $1 } END { printf "%.0f\n", n }'
}

counts_cprof() {
    cprof-report --format json >report.json || return
    json report.json functions calls!=null name,calls
}

# Only the call graph has a function's calls to itself, after a plus sign.
counts_gprof() {
    gprof -b -q "$BENCH/$program" gmon.out >graph.txt || return
    awk '/^\[/ && split($5, calls, "+") && $5 ~ /^[0-9+]+$/ { print $6 "\t" calls[1] + calls[2] }' graph.txt
}

counts_uftrace() {
    uftrace report --no-pager -f call | awk '$1 ~ /^[0-9]+$/ { print $2 "\t" $1 }'
    rm -r uftrace.data
}

# A name is spelled out only the first time; 'N marks a level of recursion.
counts_callgrind() {
    awk '/^c?fn=/ { id = $1; sub(/.*=/, "", id); if (NF > 1) name[id] = $2 }
         /^calls=/ { sub(/\047[0-9]+$/, "", name[id]); calls[name[id]] += substr($1, 7) }
         END { for (f in calls) printf "%s\t%.0f\n", f, calls[f] }' callgrind.out
}

# exact_share BUILD: an expression for the percentage of its calls that are not in a lower bound.
exact_share() {
    if ran "$1"; then (cd "$race/$1" && counts_cprof >/dev/null); fi
    echo "100 - 100 * ($(figure "$1" functions calls_exact=false calls | tr '\n' +) 0) / $(figure "$1" summary.calls)"
}
