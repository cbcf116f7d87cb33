# shellcheck shell=sh
# A row of functions that were folded into one names them all.
# modes: gcc-O2-pg
# all-modes: gcc-O2-pg-gold gcc-O2-gold clang-O2-pg-lld gcc-O2-pg-mold

if mode_has gold || mode_has lld || mode_has mold; then
    flags='-ffunction-sections -Wl,--icf=all' names='busy distant rare' calls=1002
    if mode_has gcc; then flags="$flags -fno-ipa-icf"; fi
else
    flags='' names='busy rare' calls=1001
fi
# shellcheck disable=SC2086 # Lists of words.
compile $MODE_HOOKS ${flags:+-ffunction-sections} -DELSEWHERE -c -o elsewhere.o "$PROGRAMS/same_code.c"
# shellcheck disable=SC2086 # A list of words.
program same_code $flags elsewhere.o
profile ./same_code
assert_note folded
# mold makes weak symbols local, and then nothing shows that a name is an alias.
if ! mode_has mold; then assert_lacks report.json other_name; fi
cprof-report -o saved.cprof
rm same_code

for name in $names; do
    report --function "$name" saved.cprof
    assert_equal "calls by the name $name" "$(query functions calls)" $calls
    assert_equal "names beside $name" \
        "$(query functions name,folded_with | tr -cs '[:lower:]' '\n' | grep . | sort | xargs)" "$names"
    assert_status 0 cprof-report saved.cprof
    assert_matches stdout "1,00[12] .*($name \\(also|\\(also .*$name)"
done
