# shellcheck shell=sh
# A profile that was copied from elsewhere gets its names from a tree given to --debug-dir.
need objcopy
mkdir server
build server/libone.so -shared -fPIC -DENTRY=first -DINSIDE=in_first "$PROGRAMS/library.c" -Wl,--build-id
build server/libtwo.so -shared -fPIC -DENTRY=second -DINSIDE=in_second "$PROGRAMS/library.c" -Wl,--build-id=none
build server/app "$PROGRAMS/library_user.c" -Lserver -lone -ltwo -Wl,--build-id,-rpath,"$PWD/server"
profile server/app
counts calls >expected
assert_contains expected 'in_first 6'

assert_named() {
    report "$@"
    counts calls >actual
    assert_same expected actual
    assert_equal 'notes on images' "$(query notes 'code~image-*' :count)" 0
    assert_equal 'file of in_first' "$(figure in_first file)" "$PROGRAMS/library.c"
}

# As the root of a container.
mkdir -p "root$PWD"
cp -R server "root$PWD"
rm -r server
report
assert_note image-missing
assert_contains report.json --debug-dir
assert_named --debug-dir root

# Renamed and stripped, beside another build of the old name, which is also back at the old path.
old=root$PWD/server
mkdir -p tree/bin tree/lib/debug server
cp "$old/app" tree/bin/renamed
cp "$old/libtwo.so" tree
objcopy --strip-all "$old/libone.so" tree/lib/libone.so.1.2
objcopy --only-keep-debug "$old/libone.so" tree/lib/debug/symbols
cp "$old/app" tree/libone.so
cp "$old/app" server/libone.so
assert_named --debug-dir tree
assert_named --debug-dir tree/lib --debug-dir tree

# A debug file is enough for names and lines.
rm tree/lib/libone.so.1.2
assert_named --debug-dir tree
assert_status 0 cprof-report --debug-dir tree --annotate first --disassemble first
assert_contains stdout 'call_times(INSIDE, times);'
