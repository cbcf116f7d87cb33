# shellcheck shell=sh
# modes: cc-O2-plain-run
# all-modes: clang-O2 gcc-O2-pg gcc-O2-pg-run gcc-O2-nopie gcc-O2-mold aarch64-O2 musl-O2
# Every way to the allocator is seen, or else there is a note.

check_program() {
    assert_equal dlsym "$(figure through_dlsym self.heap-bytes,self.heap-live | xargs)" '533 33'
    assert_equal 'a later library' "$(figure touch self.heap-bytes,self.heap-live | xargs)" '55 0'
}

compile -shared -fPIC -DLIBRARY -o plugin.so "$PROGRAMS/heap_unseen_ways.c"
program heap_unseen_ways -fno-builtin -Wl,-z,lazy
if mode_has musl; then
    # Its allocator is in the loader, whose code is never changed.
    profile CPROF_EVENTS=heap-live ./heap_unseen_ways moved
    check_program
    assert_note heap-unseen
    finish
fi

profile CPROF_EVENTS=heap-live ./heap_unseen_ways
check_program
assert_between "the loader's, for thread-local data" "$(figure touch total.heap-bytes)" \
    $((5 << 20)) $((6 << 20))
assert_equal notes "$(query notes 'code~heap*' :count)" 0

if ! mode_has aarch64 && can_confine no-new-code; then
    echo 'On a system that forbids changing code.'
    runner=$MODE_RUNNER MODE_RUNNER="confine no-new-code $MODE_RUNNER"
    profile CPROF_EVENTS=heap-live ./heap_unseen_ways moved
    MODE_RUNNER=$runner
    check_program
    assert_note heap-unseen
    assert_equal 'notes about counting' "$(query notes 'code~patch*' :count)" 0
fi

echo 'With a library that brings operator new.'
compile -shared -fPIC -o plugin.so "$PROGRAMS/heap_late.cc"
profile CPROF_EVENTS=heap-live ./heap_unseen_ways
check_program

echo 'With an allocator in the program.'
program holds_own_allocator -fno-builtin -w
profile CPROF_EVENTS=heap-live ./holds_own_allocator
assert_equal 'its own' "$(figure allocates self.heap-bytes,self.heap-live | xargs)" '120 20'
assert_equal 'notes of an exported one' "$(query notes 'code~heap*' :count)" 0
echo '{ local: malloc; free; };' >hidden.map
program holds_own_allocator -fno-builtin -w -Wl,--version-script=hidden.map
profile CPROF_EVENTS=heap ./holds_own_allocator
mode_has mold || assert_note heap-hidden # mold exports them all the same, for libc.
program allocator_user -fno-builtin "$PROGRAMS/allocator.c"
profile CPROF_EVENTS=heap-live ./allocator_user
assert_equal 'from threads' "$(figure allocates self.heap-bytes,self.heap-live | xargs)" '400000 0'
