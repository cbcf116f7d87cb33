# shellcheck shell=sh
# modes: cc-O2-plain-run
# all-modes: cc-O2 gcc-O0-plain-run clang-O2-plain-run gcc-O2-plain-run-nopie gcc-O2-plain-run-lld
# all-modes: gcc-O2-pg gcc-O2-portable aarch64-O2 musl-O2 gcc-O2-plain-run-mold

mkdir plugins
compile -shared -fPIC -o plugins/libbeside.so "$PROGRAMS/library.c" -DENTRY=entry -DINSIDE=leaf
for flags in -Wl,-z,lazy -Wl,-z,now,-z,relro -fno-plt -fno-asynchronous-unwind-tables; do
    echo "$flags"
    # shellcheck disable=SC2016 # The loader expands it.
    program libcalls $flags -Wl,-rpath,'$ORIGIN/plugins'
    profile CPROF_LIBCALLS=1 ./libcalls
    assert_equal output "$(cat stdout)" '1 2 3 4 5 6 7 8.5 9.5 10.5'
    assert_equal calls "$(figure getpid calls)" 12345
    assert_equal 'by caller' "$(arc asks_often getpid calls) $(arc asks_seldom getpid calls)" '12000 345'
    assert_equal 'from threads' "$(arc asks_in_parallel rand_r calls)" 1000000
done

if mode_has musl; then finish; fi # It has no C++ compiler.
program exceptions
profile CPROF_LIBCALLS=1 ./exceptions 100
assert_equal throws "$(figure __cxa_throw calls)" 100
