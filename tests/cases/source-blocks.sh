# shellcheck shell=sh
# modes: cc-O0-plain
# all-modes: gcc-O0 clang-O0 clang-O0-plain gcc-O0-pg gcc-O0-plain-static aarch64-O0-plain cc-O0-plain-sanitized
# Executions per line are exact at -O0, under threads.
# shellcheck source=tests/fixtures/object/lines.sh
. "$FIXTURES/object/lines.sh"
source=$FIXTURES/object/blocks.c
if $MODE_CC --version | grep -q clang; then
    build blocks "$source" -fsanitize-coverage=trace-pc,no-prune -fno-sanitize-link-runtime
else
    build blocks "$source" -fsanitize-coverage=trace-pc
fi
profile ./blocks

report --lines --annotate work --annotate store
for section in lines annotation; do
    assert_equal "$section: once" "$(on_line $section once executions)" 4
    assert_equal "$section: always" "$(on_line $section always executions)" 800000
    assert_equal "$section: same block" "$(on_line $section 'same block' executions)" 800000
    assert_equal "$section: a quarter" "$(on_line $section 'a quarter' executions)" 200000
    assert_equal "$section: after" "$(on_line $section after executions)" 4
done
assert_equal 'early return' "$(on_line annotation 'early return' executions)" 0
assert_equal never "$(on_line annotation never executions)" 0
cprof-report --annotate work >text
assert_matches text '800,000 +[0-9]+ +sum \+= i;'
cprof-report --lines >text
assert_matches text "200,000 +blocks\\.c:$(line_of 'a quarter') "
