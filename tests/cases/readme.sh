# shellcheck shell=sh
# The README's commands, the lines that begin `    $ `, work in order in the tarball of `make dist`,
# and what it installs works once the sources are gone.
# all-modes: cc-O2
# seconds: 600

# shellcheck source=tests/support/installed.sh
. "$ROOT/tests/support/installed.sh"

tar -xzf "$(make -s -C "$ROOT" BUILD="$PWD/dist" dist)"
mkdir home
mv cprof-* home/cprof

# Targets that are slow, or would run this test again or change the system, are only looked up.
awk '/^    \$ / || continued { sub(/^    \$ /, ""); continued = /\\$/; print }' "$ROOT/README" |
    sed -E 's/^sudo make /make -n /; s/^make (.* )?(test|test-all|lint|bench|fuzz)( |$)/make -pq \2 | grep -q "^\2:" # /' >commands
assert_between 'commands in the README' "$(wc -l <commands)" 5 999

HOME=$PWD/home
unset BUILD
if (cd home/cprof && sh -ex ../../commands) >log 2>&1; then pass; else fail "$(tail -n 20 log)"; fi
assert_lacks log 'cprof: '
assert_contains log call_seqs

install_and_remove home/cprof
