# shellcheck shell=sh
# all-modes: cc-O1 gcc-O1-pg gcc-O1-static

program thread_per_request
profile ./thread_per_request 60
assert_between 'megabytes, at over one a thread' $(($(wc -c <cprof.out) >> 20)) 1 16
assert_equal calls "$(figure extra calls)" 1830
assert_equal call_seqs "$(figure request call_seqs)" $((60 * 32769 + 1830))
assert_equal notes "$(query notes code | grep -c 'missing\|damaged')" 0

rows="1 $(seq 32770 32829 | xargs)"
assert_equal "each thread's calls" "$(query threads calls | sort -n | xargs)" "$rows"
assert_between "the last thread's time" "$(query threads calls=32829 self.cpu)" 0.06 0.2
early=$(query threads calls=32771 tid) late=$(query threads calls=32829 tid)

report --thread request
assert_equal 'calls of all requests' "$(figure extra calls)" 1830
report --thread "$early"
assert_equal 'calls of an early one' "$(figure extra calls)" 2
report --thread "$late"
assert_note calls-not-by-thread

cprof-report -o merged.cprof
report merged.cprof
assert_equal 'in a merged file' "$(query threads calls | sort -n | xargs)" "$rows"

echo 'Calls counted by patching have no numbers, so a row cannot say how many were its own.'
if mode_has static || mode_has pg || [ "$(uname -m)" != x86_64 ]; then finish; fi
compile -o plain "$PROGRAMS/thread_per_request.c"
profile cprof-run --count ./plain 60
assert_between megabytes $(($(wc -c <cprof.out) >> 20)) 1 16
assert_equal calls "$(figure extra calls)" 1830
assert_between 'rows without calls' "$(query threads calls=null :count)" 30 60
