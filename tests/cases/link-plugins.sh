# shellcheck shell=sh
# modes: cc-O2
# all-modes: cc-O2-pg
# all-modes: clang-O2 gcc-O0 gcc-O2-run gcc-O2-pg-run gcc-O2-archive gcc-O2-lld PORTABLE AARCH64

plugins() {
    for name in first second; do
        # shellcheck disable=SC2086 # Lists of words.
        compile $MODE_HOOKS -shared -fPIC -o $name.so "$PROGRAMS/library.c" -DENTRY=$name \
            -DINSIDE=in_$name -L"$MODE_BUILD/lib" $MODE_LINK "$@"
    done
}

# An archive's hooks are not the plugin's to use, so there it links the archive itself.
if mode_has archive; then plugins "$MODE_LIBRARY"; else plugins; fi
program plugin_host
profile ./plugin_host
assert_graph <<END
- main 1 18
main use_plugin 3 17
- use_plugin 1 3
use_plugin first 3 10
use_plugin second 1 6
first in_first 7 7
second in_second 5 5
END
assert_equal image "$(figure second images)" "$(pwd -P)/second.so"
assert_between "first's time" "$(figure first total.cpu)" 0.015 0.085
assert_between "second's time" "$(figure second total.cpu)" 0.11 0.19
addresses=$(cat stdout)
[ "$addresses" = 'same address' ] || skip_part 'the loader did not reuse the address'

echo 'Taking turns does not mix their counts, or make the profile grow.'
program plugin_swaps
profile CPROF_HZ=0 ./plugin_swaps 5
size=$(wc -c <cprof.out)
profile CPROF_HZ=0 ./plugin_swaps 100
assert_graph <<END
- main 1 16201
main use_plugin 200 16200
use_plugin first 500 5500
use_plugin second 500 10500
first in_first 5000 5000
second in_second 10000 10000
END
if [ "$addresses" = 'same address' ]; then
    assert_between 'size of the profile' "$(wc -c <cprof.out)" 1 $((2 * size))
fi

echo 'A host that knows nothing of cprof.'
# shellcheck disable=SC2086 # It may be empty.
plugins $MODE_LIBRARY
compile -o plain_host "$PROGRAMS/plugin_host.c"
profile ./plain_host
assert_graph <<END
- first 3 10
- second 1 6
first in_first 7 7
second in_second 5 5
END
