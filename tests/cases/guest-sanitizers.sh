# shellcheck shell=sh
# all-modes: gcc-O2 clang-O2 gcc-O0 gcc-O2-pg clang-O2-pg gcc-O2-archive gcc-O2-run clang-O2-run

# Some sanitizers cannot start in an address space as random as newer kernels make it.
if setarch -R true 2>/dev/null; then MODE_RUNNER="setarch -R $MODE_RUNNER"; fi

for sanitizer in address undefined thread; do
    echo "-fsanitize=$sanitizer"
    if ! compile -fsanitize=$sanitizer -o alone "$PROGRAMS/fib.c"; then
        missing "the library for -fsanitize=$sanitizer"
        continue
    fi
    program workers -fsanitize=$sanitizer
    profile ./workers
    assert_graph <<END
- main 1 1
- worker 4 40004
worker leaf 40000 40000
END
    assert_between samples "$(figure worker total.cpu)" 0.12 0.3
done
