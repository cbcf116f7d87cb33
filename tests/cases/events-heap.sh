# shellcheck shell=sh
# modes: cc-O2
# all-modes: cc-O2-plain-run
# all-modes: gcc-O0 clang-O2 gcc-O2-pg gcc-O2-pg-run gcc-O2-nopie gcc-O2-mold gcc-O2-plain-run-mold gcc-O2-portable aarch64-O2 musl-O2

# allocated FUNCTION self|total: allocations, then bytes.
allocated() {
    figure "$1" "$2.heap-allocations,$2.heap-bytes" | tr '\t' ' '
}

for flags in -Wl,-z,lazy '-fno-plt -Wl,-z,now'; do
    # shellcheck disable=SC2086 # A list of words.
    program heap $flags
    profile CPROF_EVENTS=heap ./heap
    assert_equal malloc "$(allocated blocks self)" '4000 400000'
    assert_equal calloc "$(allocated zeroed self)" '1 77'
    assert_equal realloc "$(allocated grows self)" '2 5010'
    assert_equal aligned "$(allocated aligned self)" '3 2641'
    assert_equal 'refused requests' "$(query functions name=refused self.heap-bytes :sum)" 0
    if ! mode_has plain; then
        assert_equal 'by way of libc' "$(allocated through_libc total)" '1 13'
        assert_equal 'self of a caller' "$(allocated parent self)" '0 0'
        assert_equal 'total of a caller' "$(allocated parent total)" '7 7741'
    fi
done

echo "With an allocator from another library."
compile -shared -fPIC -fno-builtin -o liballocator.so "$PROGRAMS/allocator.c"
program allocator_user -L. -lallocator -Wl,-rpath,"$PWD"
profile CPROF_EVENTS=cpu,heap ./allocator_user
assert_equal 'its malloc' "$(allocated allocates self)" '4000 400000'

if mode_has musl; then finish; fi # It has no C++ compiler.
program heap_new -std=c++17
profile CPROF_EVENTS=heap ./heap_new
assert_equal new "$(allocated objects self)" '10 240'
assert_equal 'other forms of new' "$(allocated variants self)" '3 1280'
