# shellcheck shell=sh
# modes: cc-O2
# all-modes: cc-O0-pg gcc-O0 clang-O2 gcc-O2-fentry gcc-O2-pg-lean PORTABLE musl-O2 AARCH64

program many_arcs
profile ./many_arcs
awk 'BEGIN {
    print "- main 1 65537"
    for (caller = 0; caller < 128; caller++) {
        printf "main f%03o 256 512\n", caller
        for (callee = 0; callee < 128; callee++) printf "f%03o f%03o 2 2\n", caller, callee
    }
}' | assert_graph
