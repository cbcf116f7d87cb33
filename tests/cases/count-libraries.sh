# shellcheck shell=sh
# modes: cc-O2-plain-run
# all-modes: clang-O2-plain-run-lld aarch64-O2-plain

# shellcheck source=tests/support/counting.sh
. "$ROOT/tests/support/counting.sh"
for name in first second; do
    compile -shared -fPIC -DPLUGIN=in_$name -o $name.so "$PROGRAMS/count_plugins.c"
done
program count_plugins -rdynamic

counted ./count_plugins 200 "$(mode_has aarch64 && echo emulated)"
assert_arcs 'in_.*' <<END
in_first in_program 2000000
in_second in_program 2000
run in_first 200
run in_second 200
starts in_first 200
starts in_second 200
END
assert_equal 'the other thread' "$(figure asks calls)" "$(cat stdout)"
assert_equal 'into the C library' "$(figure dlopen calls)" 400
assert_between 'size of the profile' "$(wc -c <cprof.out)" 1 1000000

profile CPROF_COUNT=' first , nothing*' ./count_plugins
assert_equal 'by name' "$(figure in_first calls) $(query functions name=in_second calls!=null :count)" '2 0'

mode_has aarch64 && finish
assert_status 0 cprof-run --count=count_plugins --count='libc.so*' ./count_plugins
report
assert_equal 'the C library by name' "$(figure dlopen calls) $(figure in_program calls)" '2 10010'
assert_between 'functions within it' "$(query functions calls!=null :count)" 40 10000

assert_status 0 cprof-run --count=nothing ./count_plugins
report
assert_note not-counted
assert_lacks report.json 'with no rebuild'
assert_status 2 cprof-run --count= ./count_plugins

# A file that has hooks is left to them, whether or not it was linked with cprof.
for library in '' -lcprof -l:libcprof.a; do
    compile -shared -fPIC -DPLUGIN=in_first -finstrument-functions -o first.so \
        "$PROGRAMS/count_plugins.c" -L"$BUILD/lib" $library
    counted ./count_plugins
    assert_equal 'beside hooks' "$(figure in_first calls) $(figure in_program calls)" '2 10010'
    assert_between 'its call_seqs' "$(figure in_first call_seqs)" 2 2
done

# Without start-up code a library does not say that it has been loaded.
compile -shared -fPIC -nostartfiles -DPLUGIN=in_first -o first.so "$PROGRAMS/count_plugins.c" -Wl,-z,nodelete
counted ./count_plugins
assert_note not-counted
assert_equal 'the next one' "$(figure in_second calls)" 2
