# shellcheck shell=sh
# modes: cc-O2
# all-modes: cc-O2-pg SHARED gcc-O2-static AARCH64

getconf GNU_LIBC_VERSION >/dev/null 2>&1 || skip 'this C library has no swapcontext'

program fibres
for how in 'scheduled 202 apart' 'direct 2 apart' 'scheduled 202 nested' ${ALL:+'direct 2 nested'}; do
    echo "$how"
    # shellcheck disable=SC2086 # A list of words.
    set -- $how
    profile ./fibres "$1" "$3"
    graph calls >actual
    sort <<END | assert_same - actual
- main 1
main resume $2
main leaf 1
resume run_left 1
resume run_right 1
run_left left 1
run_right right 1
left shared 100
left work 1
shared yield 100
shared leaf 100
right yield 100
right leaf 100
right work 1
END
    assert_equal 'call_seqs of each' "$(figure left call_seqs) $(figure right call_seqs)" '302 202'
    assert_between 'total of left' "$(figure left total.cpu)" 0.06 0.16
    assert_between 'total of right' "$(figure right total.cpu)" 0.22 0.38
done
