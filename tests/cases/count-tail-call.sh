# shellcheck shell=sh
# modes: gcc-O2 gcc-O2-pg
# all-modes: clang-O2 clang-O2-pg gcc-O2-fentry gcc-O2-pg-lean AARCH64

program tail_call -foptimize-sibling-calls
profile ./tail_call
if mode_has pg || mode_has fentry; then
    # These hooks see the machine's calls, so the jump counts as a call by the jumper's caller.
    printf '%s\n' '- main 1 201' 'main jumper 100 100' 'main target 100 100'
else
    printf '%s\n' '- main 1 201' 'main jumper 100 200' 'jumper target 100 100'
fi | assert_graph
