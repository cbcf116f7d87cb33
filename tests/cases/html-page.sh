# shellcheck shell=sh
# The HTML report in Chromium: the main checks, or under make test-all every one.
# modes: cc-O2
# seconds: 300
# shellcheck source=tests/support/html_pages.sh
. "$ROOT/tests/support/html_pages.sh"

need node chromium objcopy
write_pages
set --
[ -n "${ALL:-}" ] || set -- tableSortsAndSearches selectionIsInTheUrl flameGraphZooms \
    eventsAndThemes changesAreShown sparePagesWork longListingsAreFolded namesStayText \
    draggingNarrowsToAPhase timedCallsAreShown
assert 'the page works' node "$ROOT/tests/support/html_page.js" chromium "$@"
