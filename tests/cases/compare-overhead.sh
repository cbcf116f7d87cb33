# shellcheck shell=sh
# modes: gcc-O2
# all-modes: gcc-O0 gcc-O2-sanitized

program small_and_hot
profile ./small_and_hot
cprof-report --overhead >advice
assert_contains advice get_rarely
assert_contains advice forget_unused
flag=$(grep -o -e '-finstrument-functions-exclude-function-list=[^ ]*' advice | head -n 1)
assert_equal 'the flag' "$flag" -finstrument-functions-exclude-function-list=get

program small_and_hot "$flag"
profile ./small_and_hot
assert_counts calls <<END
main 1
step 700
END
