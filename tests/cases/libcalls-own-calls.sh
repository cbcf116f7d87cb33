# shellcheck shell=sh
# modes: cc-O2-archive
# all-modes: gcc-O2 gcc-O2-plain-run musl-O2

# The runtime's own use of libc is not the program's, at the start or in a forked child.
program forks_and_copies -fno-builtin
profile CPROF_LIBCALLS=1 CPROF_EVENTS=heap,wall ./forks_and_copies
assert_equal 'calls in both processes' "$(figure strdup calls)" 2
assert_equal 'bytes in both processes' "$(query events name=heap-bytes total)" 12
for name in _dl_find_dso_for_object _dl_allocate_tls getauxval dlsym; do
    assert_lacks report.json "\"$name\""
done
