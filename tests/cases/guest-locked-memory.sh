# shellcheck shell=sh
# all-modes: cc-O1 gcc-O1-pg-run gcc-O1-static musl-O1

program locks_memory
# shellcheck disable=SC2086 # A list of words.
compile -o alone "$PROGRAMS/locks_memory.c" $MODE_LINK
./alone >/dev/null || skip 'may not lock 8 MB'

# A static program has the runtime's code among its own.
if mode_has static; then allowance=512; else allowance=192; fi

for when in early late unseen; do
    echo $when
    plain=$(./alone $when)
    profile ./locks_memory $when
    assert_between 'kilobytes left' "$(cat stdout)" $((plain - allowance)) $((plain + 64))
    assert_equal calls "$(query summary.calls)" $((1 + 32768))
done

profile CPROF_EVENTS=cpu,wall ./locks_memory late
assert_between 'kilobytes left with threads of its own' "$(cat stdout)" $(($(./alone late) - 2 * allowance)) 8192
