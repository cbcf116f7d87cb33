# shellcheck shell=sh
# `make dist` makes one folder, the same each time. readme.sh builds and installs it.
# all-modes: cc-O2

tarball=$(make -s -C "$ROOT" BUILD="$PWD/dist" dist)
name=$(basename "$tarball" .tar.gz)
tar -xzf "$tarball"
assert_equal 'folders in the tarball' "$(tar -tzf "$tarball" | cut -d / -f 1 | uniq)" "$name"
again=$(make -s -C "$name" BUILD="$PWD/again" dist)
assert 'the tarball makes the same tarball' cmp "$tarball" "$again"
