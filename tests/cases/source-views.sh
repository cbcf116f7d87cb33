# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O0 clang-O0 clang-O2 gcc-O2-pg clang-O2-after gcc-O2-lto gcc-O2-sanitized
# --lines, --waiting, --annotate and --disassemble, on one run.
# shellcheck source=tests/fixtures/object/lines.sh
. "$FIXTURES/object/lines.sh"
source=$FIXTURES/object/hot_lines.c
build hot "$source"
profile ./hot

report --lines
whole=$(figure two_loops self.cpu)
assert_between light "$(calculate "100 * $(on_line lines light self.cpu) / $whole")" 15 35
assert_between heavy "$(calculate "100 * $(on_line lines heavy self.cpu) / $whole")" 65 85
assert_sum lines two_loops
assert_sum lines descend
assert_equal 'inlined line' "$(on_line lines stirring inlined_from)" stir
assert_equal 'its owner' "$(on_line lines stirring function)" "$(figure descend id)"
assert_equal 'a call, without --waiting' "$(on_line lines 'first call' calls)" 1
assert_equal 'own line' "$(on_line lines heavy inlined_from)" null
cprof-report --lines --top 1 >text
assert_matches text "hot_lines\\.c:$(line_of heavy) +two_loops\$"
assert_lacks text stir

report --waiting
assert_equal 'waiting on two_loops' "$(on_line lines 'first call' waiting.cpu)" "$(figure two_loops total.cpu)"
assert_between 'waiting in the recursion' \
    "$(calculate "$(on_line lines recursing waiting.cpu) / $(figure descend total.cpu)")" 0.6 1
cprof-report --waiting -b >text
# A sample on that very line gives it a row in the second table too.
assert_equal 'rows for the recursion' "$(sed '/^Sampled$/,$d' text | grep -c 'descend(depth - 1);')" 1
assert_matches text ' main +two_loops\(\);'
assert_matches text ' stir in descend +SPIN\(200\);'
assert_matches text ' descend\(depth - 1\); /\* recursing \*/$'
assert_lacks text __cyg_profile
cprof-report --waiting --format csv >table
assert_matches table '^waiting,.*,two_loops,'
assert_matches table '^sampled,.*SPIN\(750\)'

report --annotate descend
assert_sum annotation descend
assert_between 'inlined time on its call' \
    "$(calculate "$(on_line annotation bottom self.cpu) / $(figure descend self.cpu)")" 0.6 1
assert_equal 'recursive calls' "$(on_line annotation recursing calls)" 20000
report --annotate main
assert_equal 'calls from a loop' "$(on_line annotation ticking calls)" 7
assert_equal 'last line' "$(query annotation line | tail -n 1)" "$(line_of 'end of main')"
report --annotate tick
assert_equal 'defined by a macro' "$(query annotation text)" 'LEAF(tick)'
assert_status 1 cprof-report --annotate stir
assert_contains stderr 'was inlined'

report --disassemble two_loops
assert_sum instructions two_loops
query instructions address >listed
assert_between instructions "$(grep -c '' listed)" 20 1000
cprof-report --disassemble two_loops >text
assert_matches text "^hot_lines\\.c:$(line_of heavy) +SPIN"
if have objdump; then
    assert_matches text ' (callq?|bl) .*<clock_gettime'
    objdump -d --no-show-raw-insn --disassemble=two_loops hot | sed -n 's/^ *\([0-9a-f]*\):\t.*/\1/p' >expected
    assert_same expected listed
    cprof-report --disassemble getpid >text
    assert_matches text ' (syscall|svc|callq?|bl?)( |$)'
fi

# Without a disassembler: the same addresses and hits, with bytes.
reporter=$(command -v cprof-report)
PATH=/nowhere "$reporter" --disassemble two_loops --format json >report.json
query instructions address >decoded
assert_same listed decoded
assert_sum instructions two_loops
assert_equal 'rows without bytes' "$(query instructions 'text!~[0-9a-f][0-9a-f]*' :count)" 0
PATH=/nowhere "$reporter" --disassemble two_loops >text
assert_contains text 'neither objdump nor llvm-objdump'
if have llvm-objdump; then
    mkdir llvm
    ln -s "$(command -v llvm-objdump)" llvm/llvm-objdump
    PATH=$PWD/llvm "$reporter" --disassemble two_loops >text
    assert_matches text ' (callq?|bl) .*<clock_gettime'
fi
