# shellcheck shell=sh
# modes: cc-O1

# pmu FOLDER TYPE [FILE]: as in /sys/bus/event_source/devices.
pmu() {
    mkdir -p "$1"
    echo "$2" >"$1/type"
    echo 0-3 >"$1/${3:-nothing}"
}

pmu hybrid/cpu_core 4 cpus
pmu hybrid/cpu_atom 10 cpus
pmu hybrid/uncore_imc 12 cpumask
pmu hybrid/software 1
pmu alike/armv8_pmuv3 8 cpus
timers=$ROOT/runtime/sources/timers
compile -I"$ROOT/runtime" -o timer_parts "$PROGRAMS/timer_parts.c" "$timers/ring.c" \
    "$timers/rhythm.c" "$timers/core_kinds.c" "$ROOT/runtime/base/text.c"
assert_status 0 ./timer_parts
