# shellcheck shell=sh
# modes: cc-O2-pg
# all-modes: gcc-O2 gcc-O2-plain-run gcc-O2-pg-run gcc-O2-pg-nopie gcc-O2-pg-lld
# all-modes: AARCH64

compile -shared -fPIC -DLIBRARY -o late.so "$PROGRAMS/late_library.c"
program late_library
for how in plainly clearenv fork; do
    echo "$how"
    profile CPROF_LIBCALLS=1 CPROF_EVENTS=heap ./late_library $how
    assert_equal calls "$(figure getppid calls)" 100
    assert_equal bytes "$(figure in_library self.heap-bytes)" 1000
done
