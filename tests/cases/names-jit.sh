# shellcheck shell=sh
# modes: cc-O2-plain-run
# all-modes: cc-O2 cc-O1-sanitized
# Code made at run time is named from perf-PID.map.
program jit
profile ./jit
read -r pid first second <stdout
map=perf-$pid.map
name='JS:*f.clone /app/@scope/é.js:1:2'

assert_named() {
    assert_between "$1" "$(figure "$name" self.cpu)" 0.15 0.25
}

assert_between 'without a map' "$(figure '[generated code]' self.cpu)" 0.24 0.36
printf 'rubbish\n%s 20\n%s 20 %s\r\nffffffffffffffff 20 wraps\n' "$second" "$first" "$name" >"$map"
report
assert_named 'beside the profile'
assert_between 'outside the map' "$(figure '[generated code]' self.cpu)" 0.06 0.14
assert_equal notes "$(query notes 'message~*.map*' :count)" 0
cprof-report -o saved.cprof 2>/dev/null
for view in --lines --images "--disassemble=$name" "--annotate=$name"; do
    assert_status 0 cprof-report "$view"
done

printf '0x%s 0x20 earlier\n0x%s 0x8 later' "$second" "$second" >>"$map"
report
assert_between 'an address used twice' "$(figure later self.cpu)" 0.06 0.14
assert_contains report.json 'several functions in turn'

touch -t 200101010000 "$map"
report
assert_note jit-map
assert_lacks report.json later
mkdir -p root/tmp
mv "$map" root/tmp
report --debug-dir root
assert_named 'in a tree'

trap 'rm -f "/tmp/$map"' EXIT
cp "root/tmp/$map" /tmp
report
assert_named 'in /tmp'
touch -t 209901010000 "/tmp/$map"
report
assert_note jit-map
rm -r "/tmp/$map" root

report saved.cprof
assert_named 'in a merged file'
