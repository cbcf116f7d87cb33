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
awk 'BEGIN { print "static void leaf(void) {}\nint main(void) {"
    for (i = 0; i < 2000; i++) print "leaf();"
    print "}" }' >long.c
build long long.c
launch CPROF_HZ=0 CPROF_OUTPUT=long.out ./long
cprof-report long.out -o long.html
assert 'the page works' node "$ROOT/tests/support/html_page.js"
