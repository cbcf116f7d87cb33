# shellcheck shell=sh
# The HTML report in a real browser. The checks are in html_page.js.
# shellcheck source=tests/support/exports.sh
. "$ROOT/tests/support/exports.sh"
need node chromium objcopy

profile_awkward_names
cprof-report -o names.html
program exported
profile CPROF_HZ=0 ./exported
cprof-report -o unsampled.html
profile CPROF_EVENTS=cpu,heap ./exported
cprof-report -o page.html
cprof-report --function fib -o filtered.html
cprof-report --thread second -o second.json
launch CPROF_OUTPUT=after.out ./exported second different
cprof-report after.out --diff cprof.out -o diff.html
assert 'the page works' node "$ROOT/tests/support/html_page.js"
