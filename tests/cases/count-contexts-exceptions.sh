# shellcheck shell=sh
# modes: gcc-O2 clang-O2 gcc-O2-pg clang-O2-pg
# all-modes: gcc-O0 clang-O0 clang-O2-after gcc-O2-fentry gcc-O2-pg-run gcc-O2-portable
# A call made while an exception unwinds, or after it is caught, is in the context of its real caller.

program context_throws
profile CPROF_CONTEXTS=1 ./context_throws 1000
cprof-report --format folded --event calls | sort >actual
sort >expected <<END
main 1
main;catches_far 1000
main;catches_far;rethrows 1000
main;catches_far;rethrows;unwinds 1000
main;catches_far;rethrows;unwinds;passes 1000
main;catches_far;rethrows;unwinds;passes;thrower 1000
main;catches_far;rethrows;unwinds;note 1000
main;catches_far;rethrows;note 1000
main;catches_far;note 1000
main;catches_near 1000
main;catches_near;passes 2000
main;catches_near;passes;thrower 2000
main;catches_near;note 2000
main;descends 6000
main;descends;thrower 1000
main;descends;note 1000
main;sorts 1000
main;sorts;compare 1000
main;sorts;compare;thrower 1000
main;sorts;spacious 1000
main;sorts;spacious;note 1000
main;note 1000
END
assert_same expected actual
