# shellcheck shell=sh
# all-modes: cc-O2 cc-O2-sanitized
# Each export shows its own consumer the figures that the JSON report has.
# shellcheck source=tests/support/exports.sh
. "$ROOT/tests/support/exports.sh"

program exported
# Samples differ in weight, so a format with a coarser unit may be out by its rounding.
profile CPROF_HZ=100 CPROF_EVENTS=cpu,heap ./exported
for file in out.pprof callgrind.out.1 out.dot out.folded out.gprof out.gmon; do
    cprof-report -o "$file"
    cprof-report --function work -o "work-$file" --format "$(echo "$file" | sed 's/out//; s/[.1]//g')"
done
hot_line=$(grep -n 'the hot line' "$PROGRAMS/exported.c" | cut -d : -f 1)

awk '{ value = $NF; sub(/ [0-9]+$/, ""); sub(/.*;/, ""); self[$0] += value }
     END { for (name in self) printf "%s\t%d\n", name, self[name] }' out.folded |
    assert_table folded self.cpu 1e6 3
assert_contains work-out.folded ';work '
assert_lacks work-out.folded clear
cprof-report --format folded --events heap-bytes >heap.folded
assert_matches heap.folded '^main;clear 1048576$'
assert_matches heap.folded '^main;ping;work 1024000$'
cprof-report --format folded --events heap-bytes --thread second >second.folded
assert_equal "a thread's stacks" "$(cat second.folded)" 'second;work 2048000'

gprof_calls <out.gprof | assert_table gprof-text-calls calls 1
sed '/Call graph/,$d' out.gprof | gprof_self | assert_table gprof-text-self self.cpu 100 1
awk '/^\[/ && $3 + $4 > 0 { printf "%s\t%.0f\n", $(NF - 1), 100 * ($3 + $4) }' out.gprof | hooked |
    assert_table gprof-text-total total.cpu 100 1
assert_matches out.gprof '^index % time    self  children    called     name$'
assert_matches out.gprof '^\[[0-9]+\] +[0-9.]+ +[0-9.]+ +[0-9.]+       2\+2148    fib \[[0-9]+\]$'
assert_matches out.gprof '^ {16}[0-9]\.[0-9]{2}    0\.[0-9]{2}       3/4           ping \[[0-9]+\]$'
assert_equal 'form feeds' "$(grep -c "$(printf '^\f$')" out.gprof)" 2
assert_equal 'entries for one function' "$(grep -c '^\[' work-out.gprof)" 1
cprof-report --format gprof -b -p >flat.gprof
assert_lacks flat.gprof 'Call graph'
assert_lacks flat.gprof 'Calls are exact'

if have go; then
    pprof_table out.pprof cpu 1 | assert_table pprof-self self.cpu 1e9
    pprof_table out.pprof cpu 4 | hooked | assert_table pprof-total total.cpu 1e9
    pprof_table out.pprof calls 1 | assert_table pprof-calls calls 1
    pprof_table out.pprof heap-bytes 1 | assert_table pprof-heap self.heap-bytes 1
    assert_equal 'filtered calls' "$(pprof_table work-out.pprof calls 1)" "$(printf 'work\t4')"
    go tool pprof -top -lines out.pprof >pprof.lines
    assert_matches pprof.lines "work .*exported.c:$hot_line\$"
    go tool pprof -top -unit=B -sample_index=heap-bytes -tagfocus=thread=second out.pprof >tagged
    assert_matches tagged '^ *2048000B .* work$'
    tid=$(query threads name=second tid)
    for filter in "tid=$tid" "tid=$tid:$tid" "tid=^$tid\$"; do
        go tool pprof -top -unit=B -sample_index=heap-bytes -tagfocus="$filter" out.pprof >tagged
        assert_matches tagged '^ *2048000B .* work$'
    done
fi

if have callgrind_annotate; then
    callgrind_table callgrind.out.1 2>stderr | assert_table callgrind-self self.cpu 1e9
    assert_empty stderr
    callgrind_table callgrind.out.1 --inclusive=yes | hooked |
        assert_table callgrind-total total.cpu 1e9
    callgrind_annotate --threshold=100 --tree=caller callgrind.out.1 >annotated
    assert_matches annotated '< .*:ping \(3x\)'
    assert_matches annotated '< .*:second \(1x\)'
    assert_matches annotated '=> .*:fib \(2,148x\)'
    assert_matches annotated '^ *[1-9][0-9,]+ .*the hot line'
    callgrind_table work-callgrind.out.1 >filtered
    assert_equal 'filtered rows' "$(cat filtered)" "$(expected self.cpu 1e9 | grep '^work')"
fi

assert_matches out.dot 'label="fib\\nself .*\\n2,150 calls"'
assert_equal 'nodes for one function' "$(grep -c '^  f[0-9]* \[' work-out.dot)" 1
cprof-report --format dot --events heap-bytes --function main --function work >pruned.dot
assert_contains pruned.dot "f$(figure main id) -> f$(figure work id) [style=dashed"
if have dot; then
    assert_status 0 dot -Tsvg out.dot
    assert_empty stderr
    assert_equal nodes "$(grep -c 'class="node"' stdout)" "$(query functions :count)"
    assert_contains stdout '2,148 calls'
fi

if have gprof; then
    gprof -b -p exported out.gmon | gprof_self >gmon.self
    expected self.cpu 100 | counted >gmon.expected
    assert_near gmon.expected gmon.self 1
    gprof -b -q exported out.gmon >gmon.graph
    assert_matches gmon.graph ' 2\+2148 +fib '
    assert_matches gmon.graph ' 1 +main '
    assert_matches gmon.graph ' 3/4 +ping <cycle 1>'
    assert_equal 'filtered gmon' "$(gprof -b -q exported work-out.gmon | gprof_calls)" \
        "$(printf 'work\t4')"
fi
assert_status 0 cprof-report -o out.gmon
assert_equal 'notes of what was left out' "$(grep -c 'gprof cannot name them' stderr)" \
    "$(query functions calls=null self.cpu!=0 :count | sed 's/^[1-9].*/1/')"

# gprof would give a clone's calls to its neighbour.
if have gprof objcopy; then
    objcopy --redefine-sym fib=fib.constprop.0 --redefine-sym work=work.isra.0 exported cloned
    launch CPROF_OUTPUT=cloned.out ./cloned
    assert_status 0 cprof-report cloned.out -o cloned.gmon
    assert_contains stderr 'with 2,154 calls'
    gprof -b -p cloned cloned.gmon | awk 'NF == 7 && $4 > 0 && $1 != "time" { print $7, $4 }' |
        sort >cloned.calls
    assert_same - cloned.calls <<'EOF'
clear 1
main 1
only_before 1
ping 3
pong 3
second 1
EOF
fi

for format in pprof callgrind dot folded gprof gmon; do
    assert_status 2 cprof-report --format $format --diff cprof.out
    assert_contains stderr 'cannot show --diff'
done

# Counts alone, with no sample at all.
profile CPROF_HZ=0 ./exported
for file in out.pprof out.callgrind out.dot out.gprof out.gmon out.html; do
    assert_status 0 cprof-report -o $file
done
assert_matches out.dot 'label="fib\\n2,150 calls\\n2,150 call_seqs"'
gprof_calls <out.gprof | assert_table unsampled-gprof-text calls 1
if have go; then pprof_table out.pprof calls 1 | assert_table unsampled-pprof calls 1; fi
if have gprof; then
    gprof -b -q exported out.gmon >gmon.graph
    assert_matches gmon.graph ' 2\+2148 +fib '
fi
