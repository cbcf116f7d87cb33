# shellcheck shell=sh
# Pieces of a real program's code.
set -e
for piece in 1 2 3 4 5 6 7 8; do
    tail -c +$((20000 + 4000 * piece)) /bin/sh | head -c 256 >"$1/$piece"
done
