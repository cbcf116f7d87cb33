# shellcheck shell=sh
# all-modes: aarch64-O2

# One for the runtime, one for its hooks, and one for the program's. The emulator shows the advice,
# but does not take it.
program fib
for size in 16384 65536; do
    QEMU_PAGESIZE=$size QEMU_STRACE=1 launch ./fib 2>trace >/dev/null
    assert_equal "pages of $size bytes for a child to find wiped" \
        "$(grep -Ec "madvise\(0x[0-9a-f]+000,$size,(18|MADV_WIPEONFORK)\)" trace)" 3
    report
    assert_equal calls "$(figure fib calls)" 21891
done
