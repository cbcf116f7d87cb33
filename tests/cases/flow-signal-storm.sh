# shellcheck shell=sh
# modes: cc-O2
# all-modes: cc-O2-pg SHARED gcc-O2-static gcc-O2-pg-lean musl-O2 AARCH64

program signal_storm
for stack in ordinary below above; do
    echo "the handler's stack: $stack"
    profile ./signal_storm $stack
    read -r works signals <stdout
    assert_counts calls <<END
main 1
work $works
handler $signals
shared $((works + signals))
END
    assert_equal 'main to work' "$(arc main work calls)" "$works"
    assert_equal 'work to shared' "$(arc work shared calls)" "$works"
    assert_equal 'handler to shared' "$(arc handler shared calls)" "$signals"
    if ! mode_has lean; then
        # -pg closes a handler at the next hook, and the next signal may come just before that.
        if mode_has pg || mode_has fentry; then late=$((signals / 50)); else late=0; fi
        assert_between "the handler's call_seqs" "$(figure handler call_seqs)" \
            $((2 * signals)) $((2 * signals + late))
        assert_equal "main's call_seqs" "$(figure main call_seqs)" $((1 + 2 * (works + signals)))
    fi
done
