# shellcheck shell=sh
# modes: cc-O2
# all-modes: clang-O2 gcc-O0 gcc-O2-lto gcc-O2-sanitized

# Two files of one name, each with its own static `helper` and its copy of a header's `shared`.
mkdir one two
echo 'static inline void shared(void) { __asm__ volatile(""); }' >common.h
for part in one:1 two:20; do
    cat >"${part%:*}/util.c" <<END
#include "../common.h"
static void helper(void) { shared(); }
void ${part%:*}(void) { for (int i = 0; i < ${part#*:}; i++) helper(); }
END
done
echo 'void one(void), two(void); int main(void) { one(); two(); return 0; }' >main.c

build twins main.c one/util.c two/util.c
profile ./twins
assert_counts calls <<END
main 1
one 1
two 1
helper 1
helper 20
shared 21
END
assert_status 1 cprof-report --annotate helper
assert_contains stderr one/util.c:helper
assert_status 0 cprof-report --annotate two/util.c:helper

echo 'Under a diff each finds its own base, though the tree has moved.'
cprof-report --format cprof -o base.cprof
mkdir moved
cp -R one two main.c common.h moved
build twins moved/main.c moved/two/util.c moved/one/util.c
profile ./twins
assert_status 0 cprof-report --diff base.cprof --fail-above 0 --function '*'

echo 'Without debug information they are still two.'
build twins main.c one/util.c two/util.c -g0
profile ./twins
assert_equal helpers "$(counts calls | grep helper | tr '\n' ' ')" 'helper 1 helper 20 '

echo 'A stripped program gives its counts by offset.'
build twins main.c one/util.c two/util.c -s
# A sample in its start-up code would add a row.
profile CPROF_HZ=0 ./twins
assert_note stripped
assert_equal 'calls' "$(query functions 'name~?twins+0x*' calls | sort -n | tr '\n' ' ')" '1 1 1 1 1 20 20 '

echo 'A library is one, by whichever link it was loaded.'
echo 'volatile int calls; void one(void) { calls++; }' >library.c
compile -shared -fPIC -g0 -o libone.so.1.2 library.c
ln -s libone.so.1.2 libone.so.1
cat >loads.c <<'END'
#include <dlfcn.h>
int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        void *library = dlopen(argv[i], RTLD_NOW);
        ((void (*)(void))dlsym(library, "one"))();
        dlclose(library);
    }
}
END
build loads loads.c
profile CPROF_COUNT=1 ./loads "$PWD/libone.so.1" "$PWD/libone.so.1.2"
assert_equal 'its calls' "$(query functions symbol=one calls)" 2
