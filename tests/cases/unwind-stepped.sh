# shellcheck shell=sh
# modes: cc-O2-plain
# all-modes: gcc-O0-plain clang-O0-plain clang-O2-plain gcc-O2-plain-static gcc-O2-plain-nopie
# all-modes: musl-O2-plain musl-O2-plain-static aarch64-O2-plain
# seconds: 40
# At every instruction, the unwinder finds the true chain of callers.

# shellcheck source=tests/support/unwinder.sh
. "$ROOT/tests/support/unwinder.sh"

# check FLAGS...: for the functions that are stepped through.
check() {
    echo "with $*"
    compile -c "$@" "$PROGRAMS/unwind_shapes.c"
    with_unwinder stepped unwind_stepped.o unwind_shapes.o -Wl,-z,lazy
    # An emulator otherwise delivers signals only at branches.
    assert_status 0 launch QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1 ./stepped
    assert_empty stderr
    assert_between 'kinds of code' "$(grep -c . stdout)" 3 4
    while read -r name stops wrong; do
        assert_between "stops in $name" "$stops" 300 1000000
        assert_equal "wrong chains in $name" "$wrong" 0
    done <stdout
}

compile -c -I"$ROOT/runtime" "$PROGRAMS/unwind_stepped.c"
check -fomit-frame-pointer
check -fno-omit-frame-pointer
check -fomit-frame-pointer -fno-asynchronous-unwind-tables -fno-unwind-tables -DWITHOUT_TABLES
