# shellcheck shell=sh
# modes: cc-O2-plain-run
# all-modes: aarch64-O2-plain

# shellcheck source=tests/support/counting.sh
. "$ROOT/tests/support/counting.sh"
compile -shared -fPIC -fno-inline -DLIBRARY -Wl,-z,lazy -o libown.so "$PROGRAMS/count_imports.c"
program count_imports -fPIE -pie -U_FORTIFY_SOURCE ./libown.so
counted ./count_imports
assert_equal 'before and after the slot changed' \
    "$(arc sum_of original calls) $(arc sum_of replacement calls)" '50000 20000'
assert_equal 'calls of memcpy' "$(figure memcpy calls)" "$(cat stdout)"
assert_between 'its time' "$(figure memcpy self.cpu)" 0.07 0.3
assert_equal 'samples lost to patching' "$(query notes code=signal-blocked :count)" 0
