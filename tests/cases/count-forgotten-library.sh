# shellcheck shell=sh
# modes: cc-O2
# all-modes: clang-O2-pg gcc-O2-static
# When a program has hooks and its library has none, the report says so.
cat >main.c <<'END'
void work(long times, long milliseconds);
int main(void) { work(3, 100); }
END
set -- -DENTRY=work -DINSIDE=inside "$PROGRAMS/library.c"

compile -c "$@" -o library.o
build forgetful main.c library.o
profile ./forgetful
assert_note uncounted-code
assert_contains report.json 'such as work in library.c'
cprof-report -o saved.cprof 2>/dev/null
report saved.cprof
assert_equal 'in a merged file' "$(query notes code=uncounted-code :count)" 1

if ! mode_has static; then
    compile -c -g0 "$@" -o library.o
    build forgetful main.c library.o
    profile ./forgetful
    assert_contains report.json 'such as work in forgetful'

    compile -shared -fPIC "$@" -o library.so
    build forgetful main.c "$PWD/library.so"
    profile ./forgetful
    assert_note uncounted-code
fi

build whole main.c "$@"
profile ./whole
assert_lacks report.json uncounted-code
