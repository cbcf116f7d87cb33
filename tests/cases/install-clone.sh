# shellcheck shell=sh
# A clone builds without optimisation, installs and works once it is gone.
# all-modes: cc-O2
# seconds: 600

# shellcheck source=tests/support/installed.sh
. "$ROOT/tests/support/installed.sh"

need git
[ -e "$ROOT/.git" ] || skip 'not a git checkout'
git clone -q "file://$ROOT" clone
export CFLAGS=-O0
install_and_remove clone
