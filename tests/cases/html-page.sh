# shellcheck shell=sh
# The HTML report in Chromium.
# modes: cc-O2
# seconds: 300
# shellcheck source=tests/support/html_pages.sh
. "$ROOT/tests/support/html_pages.sh"

need node chromium objcopy
write_pages
assert 'the page works' node "$ROOT/tests/support/html_page.js" chromium
