# shellcheck shell=sh
# modes: gcc-O2 clang-O2 cc-O2-pg
# all-modes: SHARED gcc-O2-static gcc-O2-pg-lean AARCH64
# seconds: 600

rounds=20000
case ${ALL:-}$MODE in 1gcc-O2 | 1clang-O2 | 1cc-O2-pg) rounds=1000000 ;; esac

program exceptions
profile ./exceptions $rounds
# Some compilers mangle a static function's name in spite of extern "C".
sed 's/\("name": *"[a-z_]*\)([a-z]*)"/\1"/g' report.json >plain.json
mv plain.json report.json
assert_graph <<END
- main 1 $((rounds * 11 / 2 + 3))
main catcher 1 $((rounds * 11 / 2 + 1))
catcher rethrows $rounds $((5 * rounds))
rethrows unwinds $rounds $((4 * rounds))
unwinds passes $rounds $((2 * rounds))
passes thrower $rounds $rounds
unwinds clean_up $rounds $rounds
catcher recover $((rounds / 2)) $((rounds / 2))
main afterwards 1 1
END
