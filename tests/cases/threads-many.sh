# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg
# all-modes: clang-O2 gcc-O2-run gcc-O2-pg-lean gcc-O2-static gcc-O2-archive gcc-O2-portable MUSL
# seconds: 600

# check WAVES WIDTH
check() {
    echo "$1 waves of $2"
    threads=$(($1 * $2))
    profile ./many_threads "$1" "$2"
    assert_graph <<END
- main 1 1
- worker $threads $((11 * threads))
worker leaf $((10 * threads)) $((10 * threads))
END
    assert_equal threads "$(query summary.threads)" $((threads + 1))
    assert_equal "the rows' calls" "$(query threads calls :sum)" $((11 * threads + 1))
    assert_between 'bytes in the profile' "$(($(wc -c <cprof.out)))" 1 50000000
}

program many_threads
check 1 1000
assert_equal 'a row each' "$(query threads calls=11 :count)" 1000

case ${ALL:-}$MODE in 1cc-O2 | 1gcc-O2-static) check 100000 1 ;; *) check 3000 1 ;; esac
assert_between rows "$(query threads :count)" 1025 1100
