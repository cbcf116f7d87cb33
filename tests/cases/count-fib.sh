# shellcheck shell=sh
# modes: cc-O2 gcc-O0 clang-O0 clang-O2 clang-O2-after cc-O2-run cc-O2-static
# modes: cc-O0-pg cc-O2-pg cc-O2-fentry cc-O2-pg-run cc-O2-pg-lean
# all-modes: cc-O2-sanitized EVERY LEAN gcc-O3-lto clang-Os-pie aarch64-O0-static aarch64-O2-pg-lean

program fib
profile ./fib
assert_equal output "$(cat stdout)" 6765
assert_graph <<END
- main 1 21892
main fib 1 21891
fib fib 21890 21890
END
assert_counts <<END
main 1 21892
fib 21891 21891
END
assert_equal 'all calls' "$(query summary.calls)" 21892
assert_equal ending "$(query processes ended)" exit
assert "glibc's profiler stays off" test ! -e gmon.out

if mode_has lean; then
    assert_equal call_seqs "$(figure fib call_seqs)" null
    assert_between total "$(figure fib total.cpu)" 0 1
else
    assert_equal 'first call' "$(arc main fib first_seq)" 2
    assert_equal 'first recursive call' "$(arc fib fib first_seq)" 3
fi
