# shellcheck shell=sh
# The tarball of `make dist` builds, installs and works once its sources are gone.
# all-modes: cc-O2
# seconds: 600

# shellcheck source=tests/support/installed.sh
. "$ROOT/tests/support/installed.sh"

tarball=$(make -s -C "$ROOT" BUILD="$PWD/dist" dist)
name=$(basename "$tarball" .tar.gz)
tar -xzf "$tarball"
assert_equal 'folders in the tarball' "$(tar -tzf "$tarball" | cut -d / -f 1 | uniq)" "$name"
again=$(make -s -C "$name" BUILD="$PWD/again" dist)
assert 'the tarball makes the same tarball' cmp "$tarball" "$again"
install_and_remove "$name"
