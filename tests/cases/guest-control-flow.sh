# shellcheck shell=sh
# modes: cc-O2
# all-modes: cc-O2-pg clang-O2-lld gcc-O2-fentry gcc-O2-portable AARCH64
# Linking cprof keeps a program's marks for IBT and shadow stacks, or BTI and PAC, and they are true.

need readelf
need_toolchain "$MODE_CC"
case $($MODE_CC -dumpmachine) in
x86_64*) protection=-fcf-protection marks='IBT, SHSTK' ;;
*) protection=-mbranch-protection=standard marks='BTI, PAC' ;;
esac

# assert_marked FILE
assert_marked() {
    readelf -n "$1" >"${1##*/}.notes"
    assert_contains "${1##*/}.notes" "$marks"
}

# Not every system marks its start files, which go into libcprof.so.1 as into any library.
build libmarked.so -shared -fPIC -nostartfiles $protection "$PROGRAMS/library.c" -DENTRY=entry -DINSIDE=leaf
assert_marked libmarked.so
assert_marked "$MODE_BUILD/lib/libcprof-core.a"
assert_marked "$MODE_BUILD/runtime/shared.o"

# The library's own hooks are reached by indirect branches, as under cprof-run.
# shellcheck disable=SC2034 # build reads it.
MODE_LIBRARY=-l:libcprof.so.1
program landing_pads -fsanitize-coverage=trace-pc -ldl
launch ./landing_pads || [ $? -ne 77 ] || skip 'the machine cannot check indirect branches'
assert_status 132 launch ./landing_pads stray
rm -f cprof.out*
profile CPROF_LIBCALLS=1 CPROF_EVENTS=heap ./landing_pads
assert_equal 'through a hook' "$(figure leaf calls)" 3
assert_equal 'through a stub' "$(figure getppid calls)" 1
assert_equal 'through the allocator' "$(figure exercise self.heap-bytes)" 100
