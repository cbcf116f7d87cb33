# shellcheck shell=sh disable=SC2034,SC2154
# The instructions that the aarch64 hooks take for a call, counted under qemu.

have aarch64-linux-gnu-gcc && have qemu-aarch64 || return 0
cross=$build_as_given/variants/aarch64
make -s BUILD="$cross" CC=aarch64-linux-gnu-gcc CFLAGS='-O2 -g' runtime >&2

# instructions ROUNDS: with one instruction to a block, qemu logs a line for each.
instructions() (
    cd "$race" && CPROF_HZ=0 QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1 \
        qemu-aarch64 -d exec,nochain ./program 1 "$1" 2>&1 | grep -c '^Trace'
)

# per_call FLAGS...: from the difference between two runs, which leaves out start-up.
per_call() {
    aarch64-linux-gnu-gcc -O2 -static -pthread -o "$race/program" "$here/workloads/calls.c" "$@"
    calculate "($(instructions 2000) - $(instructions 1500)) / 1500"
}

workload calls 'calls, aarch64' ''
plain=$(per_call)
gprof="($(per_call -pg) - $plain)" pg="($(per_call -pg -L"$cross/lib" -lcprof) - $plain)"
target 'instructions added to a call by gprof' "$gprof"
target 'by -pg' "$pg"
target "÷ gprof's" "$pg / $gprof" '<=' 1
target 'by -finstrument-functions' "$(per_call -finstrument-functions -L"$cross/lib" -lcprof) - $plain"
