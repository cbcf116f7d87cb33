# shellcheck shell=sh
# all-modes: cc-O2 cc-O2-sanitized
# Text fits the terminal, and loses no event, call or name by it.
program exported
profile CPROF_EVENTS=cpu,wall,heap ./exported

# widest FILE: in characters, of which a UTF-8 continuation byte is none. Names are promised half the
# width, and a sample may land in any of libc's inner functions, whose names can be longer.
widest() {
    LC_ALL=C tr -d '\200-\277\r' <"$1" | sed 's/\([^A-Za-z]\)_[A-Za-z0-9_]*/\1_/' |
        awk 'length > most { most = length } END { print most }'
}

cprof-report >piped
assert_between 'a pipe has no limit' "$(widest piped)" 101 999
COLUMNS=80 cprof-report -o file
assert_same piped file
COLUMNS=0 cprof-report >unlimited
assert_same piped unlimited

for columns in 72 80 100 120; do
    for view in --flat --call-graph --tree --threads '--diff cprof.out'; do
        # shellcheck disable=SC2086 # A list of words.
        COLUMNS=$columns cprof-report $view >text
        assert_between "$view in $columns columns" "$(widest text)" 40 $columns
        sed '1,/^$/d; /:/d' text | grep -B 1 -E ' (function|name)$' >headings
        for event in cpu wall heap-bytes heap-allocations; do
            assert_contains headings $event
        done
    done
    COLUMNS=$columns cprof-report >text
    assert_matches text ' 5,120,000 .* work$'
    assert_matches text ' 4 .* work$'
done

cprof-report --event heap --top 1 >text
assert_contains text '(Rows are ordered by heap-bytes;'
cprof-report --event heap --top 1 --sort calls >text
assert_lacks text 'Rows are'

COLUMNS=72 cprof-report --event cpu >text
assert_between 'one event' "$(widest text)" 40 72
assert_matches text '^\([0-9] columns left out to fit'

if have script; then
    TERM=dumb script -qec 'stty cols 80 && cprof-report' /dev/null </dev/null | tr -d '\r' >terminal
    COLUMNS=80 cprof-report >text
    assert_same text terminal
fi
