# shellcheck shell=sh
# One small object in each dialect of DWARF that the compilers here can write.
count=0
for compiler in gcc clang aarch64-linux-gnu-gcc; do
    command -v $compiler >/dev/null || continue
    for flags in -gdwarf-2 -gdwarf-4 -gdwarf-5 '-g -gz' '-g -gdwarf64' '-g -flto' \
        '-gdwarf-4 -ffunction-sections' '-g -ffunction-sections -Wl,-z,now'; do
        count=$((count + 1))
        # shellcheck disable=SC2086 # A list of words.
        $compiler -O2 $flags -shared -fPIC -nostdlib -Wl,-z,noseparate-code,-z,norelro \
            -o "$1/$count" tests/fixtures/object/tiny.c 2>/dev/null
    done
done
[ -s "$1/3" ] || [ -s "$1/2" ]
