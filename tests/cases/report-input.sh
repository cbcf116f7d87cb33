# shellcheck shell=sh
# A profile comes from the standard input or gzip'ed; what cannot be read is refused with its cause.
program fib
profile CPROF_HZ=0 ./fib
cprof-report >expected

cprof-report - <cprof.out >actual
assert_same expected actual
assert_status 0 sh -c 'cat cprof.out | cprof-report --dump --flat -'
assert_matches stdout '21,891 .* fib$'
assert_matches stdout ' arc '
assert_status 0 sh -c 'cat cprof.out | cprof-report --diff - --fail-above 0'
assert_status 1 cprof-report - </dev/null
assert_contains stderr 'the standard input is empty'
assert_status 1 cprof-report - <expected
assert_contains stderr '(standard input): not a cprof profile'
cprof-report -o saved.cprof
assert_status 1 sh -c 'cprof-report - -o saved.cprof <saved.cprof'
assert_contains stderr 'which is an input'

# The header of a gmon.out, then a histogram of no bins between two 4-byte addresses.
printf 'gmon\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\20\0\0\0\40\0\0\0\0\0\0d\0\0\0seconds\0\0\0\0\0\0\0\0s' >small.gmon
assert_status 1 cprof-report fib small.gmon
assert_contains stderr 'written by a 32-bit program'

for packer in xz zstd; do
    have $packer || continue
    $packer -c cprof.out >packed
    assert_status 1 cprof-report packed
    assert_contains stderr "compressed with $packer; try $packer -dc"
done

need gzip
gzip -c cprof.out >named.gz
cprof-report named.gz >actual
assert_same expected actual
gzip <cprof.out | cprof-report - >actual
assert_same expected actual

head -c "$(($(wc -c <named.gz) - 20))" named.gz >cut.gz
cat named.gz named.gz >twice.gz
for file in cut.gz twice.gz; do
    assert_status 1 cprof-report $file
    assert_contains stderr "$file: compressed with gzip, and"
done

# In a directory: two runs, a second copy of one of them, and a log.
mkdir runs
cp cprof.out runs/first
cp named.gz runs/first.gz
cp named.gz runs/second.gz
gzip <expected >runs/log.gz
report runs
assert_equal 'calls of two runs' "$(figure fib calls)" 43782
