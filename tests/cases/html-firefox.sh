# shellcheck shell=sh
# The HTML report in Firefox.
# all-modes: cc-O1-sanitized
# seconds: 400
# shellcheck source=tests/support/html_pages.sh
. "$ROOT/tests/support/html_pages.sh"

need node firefox-esr objcopy
node --experimental-websocket -e WebSocket 2>/dev/null || skip 'this Node has no WebSocket'
write_pages
assert 'the page works' node --experimental-websocket "$ROOT/tests/support/html_page.js" firefox
