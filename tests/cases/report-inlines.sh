# shellcheck shell=sh
# --inlines gives inlined functions rows and frames, and changes no count.
# modes: cc-O2-pg
# all-modes: cc-O2 clang-O2-pg cc-O2-plain-run cc-O1-pg-sanitized

# stacks OPTIONS...: of the bytes allocated beneath host.
stacks() {
    cprof-report --event heap-bytes --format folded --function host "$@" 2>/dev/null
}

cat >expected <<'END'
main;host;outer 300
main;host;outer;inner 20
main;host;outer;inner;real 1000
main;host;real 1000
END
program inlined_stacks
profile CPROF_EVENTS=heap ./inlined_stacks
counts >counts.before
stacks --inlines | assert_same expected -

report --inlines --call-sites
counts | assert_same counts.before -
assert_equal 'self of outer' "$(figure outer self.heap-bytes)" 300
assert_equal 'total of outer' "$(figure outer total.heap-bytes)" 1320
assert_equal 'self of host' "$(figure host self.heap-bytes)" 0
assert_equal 'total of host' "$(figure host total.heap-bytes)" 2320
for callee in inner real; do
    case $callee in inner) caller=outer ;; real) caller=inner ;; esac
    assert_equal "line of the call of $callee" \
        "$(query arcs "caller=$(figure "$caller" id)" "callee=$(figure $callee id)" sites line)" \
        "$(grep -n "The call of $callee" "$PROGRAMS/inlined_stacks.c" | cut -d : -f 1)"
done
if mode_has pg; then
    assert_equal 'the counted arc' "$(arc host real calls,total.heap-bytes,indirect | tr '\t' ' ')" \
        '2 2000 true'
fi

echo 'A merged profile can be expanded, once, without its program.'
cprof-report -o plain.cprof
cprof-report --inlines -o expanded.cprof
rm inlined_stacks
stacks --inlines plain.cprof | assert_same expected -
stacks --inlines expanded.cprof | assert_same expected -
report --inlines --diff plain.cprof plain.cprof
assert_equal 'base of inner' "$(figure inner base.self.heap-bytes)" 20

echo 'A function that is inlined in itself stays one row, under its exported name.'
compile -O3 -o inlined_alias "$PROGRAMS/inlined_alias.c"
cprof-run --events heap ./inlined_alias
report --inlines
assert_equal 'rows and their bytes' "$(query functions 'name~*descend' name,self.heap-bytes | xargs)" \
    'descend 200'
