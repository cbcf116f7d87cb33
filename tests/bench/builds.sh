# shellcheck shell=sh
# The ways to build and run a workload, and how to read each profiler's results.
# shellcheck disable=SC2034,SC2154 # Variables are shared with the other scripts here.

# describe COMPILER-KIND: sets the label, the program that bench.mk makes, the profiler (`tool`),
# the words that start the program, and its settings.
describe() {
    compiler=${1%%-*} tool=cprof launcher='' settings=''
    case ${1#*-} in
    plain) label='plain' program=plain.alone tool=none ;;
    empty) label='empty hooks' program=instrument.empty tool=none ;;
    afterempty) label='empty hooks after inlining' program=after.empty tool=none ;;
    gprof) label='gprof' program=pg.alone tool=gprof ;;
    instrument) label='cprof -finstrument-functions' program=instrument.cprof ;;
    excluded) label='cprof with the flags from --overhead' program=excluded.cprof ;;
    after) label='cprof after inlining' program=after.cprof ;;
    pg) label='cprof -pg' program=pg.cprof ;;
    lean) label='cprof -pg, lean' program=pg.cprof settings=CPROF_LEAN=1 ;;
    portable) label='cprof -pg, without assembly' program=pg.portable ;;
    env) label='plain, started by env' program=plain.alone tool=none launcher=env ;;
    pgrun) label='cprof-run, -pg' program=pg.alone launcher=cprof-run ;;
    sampled) label='cprof-run, no hooks' program=plain.alone tool=sampler launcher=cprof-run ;;
    heap) label='cprof -finstrument-functions, heap' program=instrument.cprof settings=CPROF_EVENTS=cpu,heap ;;
    heaprun) label='cprof-run, no hooks, heap' program=plain.alone launcher='cprof-run --events cpu,heap' ;;
    libcalls) label='cprof-run --libcalls' program=plain.alone launcher='cprof-run --libcalls' ;;
    uftrace) label='uftrace' program=pg.alone tool=uftrace launcher='uftrace record --no-event' ;;
    callgrind)
        label='callgrind' program=plain.alone tool=callgrind
        launcher='valgrind -q --tool=callgrind --callgrind-out-file=callgrind.out'
        ;;
    *) die "no such build: $1" ;;
    esac
    program=$workload/$compiler-$program label="$compiler, $label"
}

is_tracer() {
    [ "$tool" = uftrace ] || [ "$tool" = callgrind ]
}

# uftrace writes 32 bytes a call: about 3 GB for these workloads. It is deleted at once.
trace_limit_kb=4000000

# Whether the machine can run the build last described.
available() {
    case $workload-$compiler in
    containers-gcc) have g++ || return ;;
    containers-clang) have clang++ || return ;;
    *) have "$compiler" || return ;;
    esac
    if is_tracer && [ "$TRACERS" = no ]; then return 1; fi
    case $tool in
    gprof) have gprof ;;
    callgrind) have valgrind ;;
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

counts_gprof() {
    gprof -b -p "$BENCH/$program" gmon.out >flat.txt || return
    awk '$1 ~ /^[0-9.]+$/ && $4 ~ /^[0-9]+$/ { print $7 "\t" $4 }' flat.txt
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
