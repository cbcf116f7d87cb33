# shellcheck shell=sh
# A flame graph is well-formed whatever the names, and each frame is as wide as its total.
# modes: cc-O2
# all-modes: cc-O1-sanitized
# shellcheck source=tests/support/exports.sh
. "$ROOT/tests/support/exports.sh"

# rectangle FILE NAME ATTRIBUTE: of the function's first frame.
rectangle() {
    awk -v title="<g><title>$2" -v attribute=" $3=\"" '$0 == title { found = 1 }
        found && /<rect/ { print substr($0, index($0, attribute) + length(attribute)) + 0; exit }' "$1"
}

need objcopy
profile_awkward_names
report --tree --event heap-bytes
assert_status 0 cprof-report --event heap-bytes -o bytes.svg
whole=$(query events name=heap-bytes total)
assert_between 'width of main' \
    "$(calculate "$(rectangle bytes.svg main width) - 1180 * $(figure main total.heap-bytes) / $whole")" \
    -0.6 0.1
assert_status 0 cprof-report --event heap-allocations -o count.svg
assert_status 0 cprof-report --event heap-allocations --inverted -o inverted.svg
assert_equal 'the root is at the bottom' "$(rectangle count.svg main y)" \
    "$(sed -n 's/.*<rect x="[^"]*" y="\([0-9]*\)".*/\1/p' count.svg | sort -n | tail -n 1)"
assert_status 0 cprof-report --function absent -o empty.svg
assert_contains empty.svg 'no stack to show'
assert_lacks count.svg '<img'
assert_contains count.svg '&#60;/script&#62;'
if have python3; then
    for file in *.svg; do
        assert_status 0 python3 -c 'import sys, xml.dom.minidom as d; d.parse(sys.argv[1])' "$file"
    done
fi

echo 'Inverted stacks are the same stacks, read backwards.'
cprof-report --event heap-bytes --format folded 2>/dev/null | sort >forwards
cprof-report --event heap-bytes --format folded --inverted 2>/dev/null | awk '{
    value = $NF; sub(/ [0-9]+$/, ""); n = split($0, names, ";"); stack = names[n]
    while (--n) stack = stack ";" names[n]
    print stack, value }' | sort >backwards
assert 'there are stacks' test -s forwards
assert_same forwards backwards

assert_status 2 cprof-report --inverted -o out.dot
assert_contains stderr 'dot cannot be --inverted'
assert_status 1 cprof-report --event calls
assert_contains stderr CPROF_CONTEXTS=1
