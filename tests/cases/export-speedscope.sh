# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-plain

program phases
profile ./phases
cprof-report -o out.speedscope.json
assert_equal 'kind of profile' "$(json out.speedscope.json profiles type)" sampled
assert_between "the weights less the functions' self" "$(calculate \
    "$(json out.speedscope.json profiles endValue) / 1e9 - $(query functions self.cpu :sum)")" -0.00001 0.00001
json out.speedscope.json shared.frames name >names
json out.speedscope.json profiles samples | tr -d ' \n' | sed 's/\],\[/\n/g' | tr -c '0-9\n' ' ' |
    awk 'NR == FNR { name[FNR - 1] = $0; next } { for (i = 1; i <= NF; i++) print name[$i] }' names - |
    grep -Ex 'early|late' | uniq >order
assert_equal 'functions in order' "$(tr '\n' ' ' <order)" 'early late '

[ -n "${ALL:-}" ] || finish
need node npm chromium speedscope
node "$ROOT/tests/support/speedscope.js" out.speedscope.json >imported
for name in main early late; do
    milliseconds=$(awk -v name=$name '$1 == name { print $2 + 0 }' imported)
    assert_between "$name in speedscope, less ours" \
        "$(calculate "$milliseconds - 1000 * $(figure $name total.cpu)")" -0.02 0.02
done
