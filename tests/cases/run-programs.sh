# shellcheck shell=sh disable=SC2016
# cprof-run on programs built in each way, and on those that it cannot profile.
# all-modes: cc-O2 clang-O2

cat >work.c <<'END'
#include "support/program.h"
#include <pthread.h>

COUNTED static void step(void)
{
    KEEP();
}

COUNTED static void *worker(void *unused)
{
    for (int i = 0; i < 100000; i++)
        step();
    burn_ms(20);
    return unused;
}

int main(void)
{
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        EXPECT(pthread_create(&threads[i], NULL, worker, NULL) == 0);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
END

# counted WHAT COMMAND...
counted() {
    _what=$1
    shift
    profile "$@"
    assert_equal "$_what" "$(figure step calls)" 400000
}

# refused WORDS COMMAND...
refused() {
    _words=$1
    shift
    rm -f cprof.out*
    assert_status 125 "$@"
    assert_contains stderr "$_words"
    assert 'nothing ran' test ! -e cprof.out
}

compile -pg work.c -o pg
counted -pg cprof-run ./pg
assert 'no gmon.out' test ! -e gmon.out
compile -finstrument-functions -c work.c
compile work.o -o hooked
counted 'hooks without -lcprof' cprof-run ./hooked
build linked work.o
counted 'already linked' cprof-run ./linked
assert_equal 'files of a linked program' "$(echo cprof.out*)" cprof.out
compile work.o -L"$BUILD/lib" -l:libcprof.a -o archive
counted 'linked with the archive' cprof-run ./archive
compile work.c -o plain
profile cprof-run ./plain
assert_equal 'calls without hooks' "$(figure worker calls)" null
assert_between 'time without hooks' "$(figure worker self.cpu)" 0.02 0.14

# As libtool does it: helpers first, another directory, its own library path, then exec.
mkdir .libs
cp pg .libs/lt-work
cat >work <<'END'
#! /bin/sh
thisdir=$(echo "$0" | sed 's%/[^/]*$%%')
cd "$thisdir/.libs" || exit
LD_LIBRARY_PATH=$PWD:$LD_LIBRARY_PATH
export LD_LIBRARY_PATH
exec ./lt-work ${1+"$@"}
END
chmod +x work
counted 'through a wrapper' cprof-run ./work
counted 'through a wrapper again' cprof-run ./work
assert_equal 'files in .libs' "$(ls .libs)" lt-work
counted 'as a child' cprof-run sh -c 'cd .libs && ./lt-work; true'

# The runtime is found beside cprof-run, wherever that is.
for place in 'a space' 'a:colon' alone; do
    mkdir -p "$place/bin" "$place/lib"
    cp "$BUILD/bin/cprof-run" "$place/bin"
    [ "$place" = alone ] || cp "$BUILD/lib/libcprof.so.1" "$place/lib"
done
counted 'a space in the prefix' './a space/bin/cprof-run' ./work
refused 'splits paths at colons' ./a:colon/bin/cprof-run ./pg
refused 'cannot find the runtime' ./alone/bin/cprof-run ./pg

# e_machine is at offset 18; 21 is 64-bit PowerPC.
cp plain foreign
printf '\025' | dd of=foreign bs=1 seek=18 conv=notrunc 2>/dev/null
refused 'another architecture' cprof-run ./foreign

if compile -static work.o -o static 2>/dev/null; then
    refused './static is statically linked' cprof-run ./static
    printf '#!%s\n' ./static >inner
    printf '#!/usr/bin/env ./inner\n' >outer
    chmod +x inner outer
    refused './static, the interpreter of ./outer, is statically linked' cprof-run ./outer
    assert_status 0 cprof-run --force ./static
    assert_contains stderr 'statically linked'
    compile -static work.o -L"$BUILD/lib" -lcprof -o static
    counted 'static and linked' cprof-run ./static
else
    missing 'a static C library'
fi

if have musl-gcc; then
    echo 'int main(void) { return 0; }' | musl-gcc -x c - -o musl
    refused './musl uses musl' cprof-run ./musl
fi

if compile -fsanitize=address -finstrument-functions work.c -o asan 2>/dev/null && ./asan; then
    counted 'under ASan' cprof-run ./asan
else
    missing AddressSanitizer
fi

cp "$(command -v id)" id
if chown 65534 id 2>/dev/null && chmod u+s id && [ "$(./id -u)" != "$(id -u)" ]; then
    refused './id is setuid' cprof-run ./id
else
    skip_part 'cannot make a setuid program'
fi
rm id
