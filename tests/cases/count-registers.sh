# shellcheck shell=sh
# modes: cc-O2-pg cc-O2-fentry cc-O2-pg-lean
# all-modes: PG LEAN PORTABLE gcc-O2 gcc-O2-pg-static AARCH64 aarch64-O2-pg-lean

check() {
    program registers "$@"
    profile ./registers
    for name in integers doubles long_doubles variadic in_memory vectors; do
        assert_equal "calls of $name" "$(figure $name calls)" 6
    done
}

check -DVECTOR_BYTES=16
if [ "$(uname -m)" = x86_64 ] && ! mode_has aarch64; then
    if grep -qw avx2 /proc/cpuinfo; then
        check -DVECTOR_BYTES=32 -mavx2
        # With these string functions, a hook that calls libc loses the vectors' upper halves.
        profile GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512VL,-AVX512BW ./registers
    else
        skip_part 'the processor has no AVX2'
    fi
    if grep -qw avx512f /proc/cpuinfo; then
        check -DVECTOR_BYTES=64 -mavx512f
    else
        skip_part 'the processor has no AVX-512'
    fi
fi
