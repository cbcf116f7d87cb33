# shellcheck shell=sh
# Bad usage says what to type instead, and the manual has every option.

# refused TEXT ARGUMENTS...
refused() {
    _text=$1
    shift
    assert_status 2 cprof-report "$@"
    assert_contains stderr "$_text"
    assert_empty stdout
}

refused 'did you mean --call-graph?' --callgraph
refused 'did you mean --flat?' --FLAT
refused 'did you mean --format?' --fromat=json
refused 'did you mean --tree?' -tree
refused 'unknown option --zzzzzz' --zzzzzz
refused 'unknown option -Y' -bY
refused 'could be --call-graph or --call-sites' --call
refused '--top needs a value' --top
refused '--function needs a value' --function=
refused '--flat takes no value' --flat=yes
for bad in -1 1.5 ten 3x; do refused "not '$bad'" --top "$bad"; done
for bad in -1 nan inf 1x 0x10 %; do refused "not '$bad'" --diff base --fail-above "$bad"; done
refused 'use self, total, calls, seqs, first or name' --sort time
refused "unknown event 'cups'" --events cpu,cups
refused 'use one of text, json, csv' --format xml
refused 'use auto, always or never' --color blue
refused '--fail-above needs --diff' --fail-above 1
refused 'exactly one view' --flat --threads -o both.csv
refused '--dump is text or csv' --dump --format json
refused '--sum writes a profile' -s --format json
refused "gprof's -T is not supported; the nearest is --format gprof" -T
refused "gprof's --min-count is not supported; the nearest is --sort calls" --min-count=5
refused '--\x1b[2J' "--$(printf '\033')[2J"

assert_status 1 cprof-report
assert_contains stderr cprof.out
assert_status 1 cprof-report -- --flat
assert_contains stderr --flat

assert_status 0 cprof-report --version
assert_matches stdout '^cprof-report [0-9]+\.[0-9]+\.[0-9]+$'

assert_status 0 cprof-report --help
assert_empty stderr
assert_equal 'lines wider than 100' "$(awk 'length > 100' stdout)" ''
manual=$ROOT/tools/report/cprof-report.1
grep -Eo -e '--[a-z][a-z-]+' stdout | sort -u >options
sed -n 's/^  \(-[A-Za-z]\).*/\1/p' stdout >>options
assert_between 'options in --help' "$(grep -c '' options)" 45 100
while read -r option; do
    assert_matches "$manual" "^\\.It.* Fl ${option#-}( |\$)"
done <options
sed -n 's/^Formats: \(.*\)\.$/\1/p' stdout | tr -d , | tr ' ' '\n' >formats
assert_between 'formats in --help' "$(grep -c '' formats)" 11 100
while read -r format; do
    assert_matches "$manual" "^\\.It Cm $format( |\$)"
done <formats
