# shellcheck shell=sh
# modes: gcc-O2 clang-O2-after cc-O2-pg
# all-modes: gcc-O0 clang-O0 clang-O2 gcc-O2-run gcc-O2-fentry gcc-O2-portable aarch64-O2

program inlined
profile ./inlined
if mode_has pg || mode_has fentry || mode_has after; then
    assert_graph <<END
- main 1 24
main host 1 23
host real 22 22
END
    assert_between "the host's self" "$(percent "$(figure main self.cpu)")" 75 100.001
else
    assert_graph <<END
- main 1 56
main host 1 54
main slow 1 1
host outer 10 50
host inner 1 2
host real 1 1
outer inner 20 40
inner real 21 21
END
    assert_between 'its own self' "$(percent "$(figure slow self.cpu)")" 75 100.001
fi
