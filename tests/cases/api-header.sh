# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O0 clang-O2

strict='-Wall -Wextra -Wpedantic -Werror'

echo 'CPROF_DISABLE needs no library.'
for name in pause with_sampling; do
    # shellcheck disable=SC2086 # A list of words.
    compile $strict -std=c99 -DCPROF_DISABLE -o $name "$PROGRAMS/$name.c"
    assert_status 0 ./$name
done
assert_equal 'the body ran' "$(cat stdout)" 'in the body'
assert 'nothing was recorded' test ! -e cprof.out

echo 'From C++.'
cp "$PROGRAMS/with_sampling.c" region.cc
# shellcheck disable=SC2086 # A list of words.
compile $strict -std=c++11 -DCPROF_DISABLE -o region region.cc
assert_status 0 ./region
assert_equal 'the body ran' "$(cat stdout)" 'in the body'
# shellcheck disable=SC2086 # A list of words.
build region $strict -std=c++11 region.cc
profile CPROF_PAUSED=1 ./region
assert_counts <<END
body(void*) 1 6
leaf() 5 5
END
