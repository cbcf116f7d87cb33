# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-pg gcc-O2-static musl-O2

# lands PATTERN PATH: PID in the path stands for the process's.
lands() {
    # shellcheck disable=SC2016 # The new shell expands it.
    assert_status 0 launch "CPROF_OUTPUT=$1" sh -c 'echo $$ >pid; exec ./fib'
    assert_empty stderr
    report "$(printf '%s\n' "$2" | sed "s/PID/$(cat pid)/g")"
    assert_equal "calls with $1" "$(figure fib calls)" 21891
}

program fib
export RANK=7
lands plain plain
lands "$PWD/absolute" absolute
lands 'two words é' 'two words é'
lands 'p.%p.%p' p.PID.PID
lands 'h.%h' "h.$(uname -n)"
lands '%e.profile' fib.profile
lands 'rank.%q{RANK}.x' rank.7.x
export SHARE=5%p
lands 'share.%q{SHARE}' share.5%p
assert_status 0 launch 'CPROF_OUTPUT=unset.%q{NOT_SET_ANYWHERE}.x' ./fib
assert_warning NOT_SET_ANYWHERE
assert 'an unset variable is left out' test -s unset..x
lands '100%%p' '100%p'
lands 'made/' made
lands 'made/deeper/still/' made/deeper/still
lands 'by-%e/' by-fib
assert 'no default file so far' test ! -e cprof.out
lands '' cprof.out

echo 'A new run replaces an old profile, but not in a directory.'
lands plain plain
assert_equal files "$(echo plain*)" plain
mkdir existing
launch CPROF_OUTPUT=existing ./fib
launch CPROF_OUTPUT=existing ./fib
report existing
assert_equal 'calls of both runs' "$(figure fib calls)" 43782

for bad in 'x.%z' 'x.%q{OPEN' 'x.%q' 'x.%'; do
    rm -f cprof.out
    assert_status 0 launch "CPROF_OUTPUT=$bad" ./fib
    assert_warning CPROF_OUTPUT
    assert "the default instead of $bad" test -s cprof.out
done

echo 'An old profile that cannot be replaced.'
chmod a-w plain
if [ -w plain ]; then
    skip_part 'this user may write any file'
else
    assert_status 0 launch CPROF_OUTPUT=plain ./fib
    assert_warning 'cannot replace'
fi
