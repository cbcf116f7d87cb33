# shellcheck shell=sh
# modes: cc-O2-plain-run
# all-modes: clang-O2-pg aarch64-O2 musl-O2
# Live bytes and the peak agree with the program's own books.

program holds_at_random
for shape in '0 300000 50000' '4 100000 50000' '200 1000 20000'; do
    echo "threads, steps and slots: $shape"
    # shellcheck disable=SC2086 # A list of words.
    profile CPROF_EVENTS=heap-live ./holds_at_random $shape
    read -r live low high <stdout
    assert_equal live "$(figure allocate self.heap-live)" "$live"
    # The lag is a share of all that the process holds, which includes its threads' own blocks.
    lag=$(calculate "$(query events name=heap-peak total) * 0.01")
    [ "${shape%% *}" != 0 ] || lag=0
    others=$(calculate "$(query events name=heap-bytes total) - $(figure allocate self.heap-bytes)")
    [ "${shape%% *}" != 0 ] || others=0
    assert_between 'the whole peak' "$(query events name=heap-peak total)" \
        "$(calculate "$low - $lag")" "$(calculate "$high + $others")"
    assert_equal 'what was not followed' "$(query notes code=heap-unfollowed :count)" 0
done
