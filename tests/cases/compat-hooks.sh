# shellcheck shell=sh
# modes: cc-O2
# all-modes: cc-O2-pg cc-O2-fentry-lean
# all-modes: gcc-O2-fentry clang-O2-pg-lean clang-O0 gcc-O2-pg-portable AARCH64
# Programs linked with the first release keep its hooks, and count exactly with today's library.

old=$ROOT/tests/compat/hooks
need_toolchain "$MODE_CC"
case $($MODE_CC -dumpmachine) in
x86_64*) set -- "$old"/arch/x86_64/*.S ;;
*) set -- "$old"/arch/aarch64/*.S "$old/hooks/portable.c" -fno-omit-frame-pointer ;;
esac
$MODE_CC -O2 -D_GNU_SOURCE -I"$old" -fPIC -fvisibility=hidden -mgeneral-regs-only -fno-stack-protector \
    "$old/hooks/stub.c" "$@" -r -nostdlib -Wl,-T,"$old/gather.ld",--build-id=none -o old-hooks.o
MODE_LIBRARY='old-hooks.o -l:libcprof.so.1'

echo 'Recursion.'
program fib
profile ./fib
assert_graph <<END
- main 1 21892
main fib 1 21891
fib fib 21890 21890
END

echo 'Pauses.'
program pause
profile ./pause
assert_equal 'calls while paused' "$(query functions name=unseen calls :sum)" 0
assert_equal 'all calls' "$(query summary.calls)" 19
assert_equal 'from where it resumed' "$(arc resumes_deep_down seen calls)" 3
assert_equal 'from the frame above' "$(arc entered_while_paused seen calls)" 5

echo 'Forks.'
mkdir elsewhere
program fork
profile ./fork
assert_equal processes "$(query processes :count)" 3
assert_graph <<END
- main 1 20
main before 3 3
main forker 1 13
forker in_parent 7 7
forker in_child 5 5
main child_works 1 1
main in_grandchild 2 2
END
rm cprof.out*

echo 'Threads.'
program contention -DCALLS=50000
profile ./contention
printf '%s\n' '- main 1 1' '- worker 8 400008' 'worker shared 400000 400000' | assert_graph

echo 'Blocks.'
# shellcheck source=tests/fixtures/object/lines.sh
. "$FIXTURES/object/lines.sh"
source=$FIXTURES/object/blocks.c
case $($MODE_CC --version) in
*clang*) build blocks "$source" -O0 -fsanitize-coverage=trace-pc,no-prune -fno-sanitize-link-runtime ;;
*) build blocks "$source" -O0 -fsanitize-coverage=trace-pc ;;
esac
profile ./blocks
report --lines
assert_equal 'a block' "$(on_line lines always executions)" 800000
assert_equal 'a rarer block' "$(on_line lines 'a quarter' executions)" 200000

echo "Old hooks and today's on one stack."
build libfirst.so -shared -fPIC "$PROGRAMS/library.c" -DENTRY=first -DINSIDE=in_first
MODE_LIBRARY=-lcprof
build libsecond.so -shared -fPIC "$PROGRAMS/library.c" -DENTRY=second -DINSIDE=in_second
# shellcheck disable=SC2034 # build reads it.
for MODE_LIBRARY in -lcprof 'old-hooks.o -l:libcprof.so.1'; do
    program library_user -L. -lfirst -lsecond -Wl,-rpath,"$PWD"
    profile ./library_user
    printf '%s\n' '- main 1 15' 'main first 2 8' 'main second 1 6' 'first in_first 6 6' \
        'second in_second 5 5' | assert_graph
done
