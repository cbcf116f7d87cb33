# shellcheck shell=sh
# modes: cc-O0
# A stripped program still gives its counts, and its debug file gives the names back.
need objcopy
printf '%s\n' 'static void leaf(void) {}' 'int main(void) { for (int i = 0; i < 9; i++) leaf(); }' >nine.c
build whole nine.c -Wl,--build-id
objcopy --strip-all whole bare
# A sample in its start-up code would add a row.
profile CPROF_HZ=0 ./bare
assert_equal 'calls by offset' "$(query functions 'name~?bare+0x*' calls | sort | tr '\n' ' ')" '1 9 '
assert_note stripped
assert_status 0 cprof-report --lines --waiting --annotate "$(query functions calls=9 name)"
assert_contains stdout 'no debug information'

mkdir debug
objcopy --only-keep-debug whole debug/bare.debug
report --debug-dir debug
assert_equal 'calls by name' "$(figure leaf calls)" 9
assert_equal 'line' "$(figure main line)" 2

echo 'Several stripped files share one note.'
echo 'static void inner(void) {} void outer(void) { inner(); }' >library.c
echo 'void outer(void); int main(void) { outer(); }' >user.c
build libbare.so -shared -fPIC -s library.c
build user -s user.c "$PWD/libbare.so"
profile ./user
query notes code=stripped message >messages
assert_equal 'notes' "$(grep -c '' messages)" 1
assert_matches messages '/user(,| and) .*/libbare.so.* are stripped'
