# shellcheck shell=sh
# modes: cc-O2
# all-modes: cc-O2-pg cc-O2-static EVERY LEAN

for fortify in 0 ${ALL:+2}; do
    program longjmp -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE="$fortify"
    profile ./longjmp
    assert_graph <<END
- main 1 3500011
main catcher 1 3500001
catcher middle 1000000 3000000
catcher recover 500000 500000
middle middle 1000002 2000004
middle thrower 1000002 1000002
main catches_and_returns 1 4
catches_and_returns middle 1 3
main afterwards 1 1
main catches_and_works 1 4
catches_and_works middle 1 3
END
    assert_between 'self after a jump' "$(figure catches_and_works self.cpu)" 0.06 0.14
done
