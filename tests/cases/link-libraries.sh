# shellcheck shell=sh
# modes: cc-O2
# all-modes: cc-O2-pg clang-O2 gcc-O2-gold gcc-O2-lld gcc-O2-fentry gcc-O2-portable musl-O2 AARCH64

# libraries LINK-FLAGS...
libraries() {
    for name in first second; do
        # shellcheck disable=SC2086 # Lists of words.
        compile $MODE_HOOKS -shared -fPIC -o lib$name.so "$PROGRAMS/library.c" -DENTRY=$name \
            -DINSIDE=in_$name -L"$MODE_BUILD/lib" $MODE_LINK "$@"
    done
}

# user FLAGS...
user() {
    # shellcheck disable=SC2086 # A list of words.
    compile -o user "$PROGRAMS/library_user.c" -L. -lfirst -lsecond -Wl,-rpath,"$PWD" \
        -L"$MODE_BUILD/lib" $MODE_LINK "$@"
    rm -f cprof.out*
    profile ./user
    assert_equal profiles "$(echo cprof.out*)" cprof.out
}

# check CALLER: main, or `-` when it has no hooks.
check() {
    {
        [ "$1" = - ] || echo '- main 1 15'
        printf '%s\n' "$1 first 2 8" "$1 second 1 6" 'first in_first 6 6' 'second in_second 5 5'
    } | assert_graph
    assert_equal image "$(figure second images)" "$(pwd -P)/libsecond.so"
}

echo 'Only the program links cprof.'
libraries
# shellcheck disable=SC2086 # A list of words.
user $MODE_HOOKS -lcprof
check main

echo "Without PIE, a function's address is a stub in the program."
# shellcheck disable=SC2086 # A list of words.
user $MODE_HOOKS -fno-pie -no-pie -lcprof
check main

echo 'Only the libraries have hooks.'
user -lcprof
check -

echo 'Only the libraries link cprof.'
libraries -lcprof
user
check -

echo 'Each library has its own copy of the archive.'
libraries -l:libcprof.a
user
check -
