# shellcheck shell=sh
# modes: cc-O2
# Under --count, a library without unwind tables gets a note only if it has functions.

echo 'const int table[] = {0};' >data.c
echo 'int untabled(void) { return 0; }' >code.c
echo 'extern const int table[]; int untabled(void); int main(void) { return *table + untabled(); }' >user.c
# Without start-up files, which have a PLT that the linker would give a table.
for name in data code; do
    compile -shared -fPIC -nostdlib -g0 -fno-asynchronous-unwind-tables -fno-unwind-tables \
        -o "lib$name.so" "$name.c"
done
compile -o user user.c "$PWD/libdata.so" "$PWD/libcode.so"
assert_status 0 cprof-run --count ./user
report
query notes code=not-counted message >messages
assert_contains messages 'within libcode.so were not counted'
assert_lacks messages libdata.so
