# shellcheck shell=sh
# all-modes: cc-O2 gcc-O2-pg-run

for name in fourth other; do
    # shellcheck disable=SC2086 # A list of words.
    compile $MODE_HOOKS -shared -fPIC -o $name.so "$PROGRAMS/library.c" -DENTRY=$name -DINSIDE=in_$name
done
for index in $(seq 0 299); do
    if [ $((index % 4)) = 0 ]; then cp fourth.so "$index.so"; else cp other.so "$index.so"; fi
done

program many_libraries
profile ./many_libraries 300
assert_equal 'calls of those that left' "$(query functions name=in_fourth calls :sum)" 150
assert_equal 'calls of the others' "$(query functions name=in_other calls :sum)" 600

need strace
strace -o /dev/null true 2>/dev/null || skip 'may not trace'

# system_calls COUNT
system_calls() {
    # shellcheck disable=SC2086 # A list of words.
    CPROF_HZ=0 strace -o trace $MODE_RUNNER ./many_libraries "$1"
    wc -l <trace
}

assert_between 'system calls for ten times as many' "$(system_calls 200)" 1 $((11 * $(system_calls 20)))
