# shellcheck shell=sh
set -e
# A small library's code and tables, after bytes that make the stack point into them.
for level in 0 2; do
    $CC -O$level -shared -fPIC -nostdlib -Itests -D_GNU_SOURCE -Wl,-z,noseparate-code \
        -o "$1/library" tests/programs/unwind_shapes.c
    objcopy -O binary -j .plt -j .text -j .eh_frame_hdr -j .eh_frame "$1/library" "$1/contents"
    {
        printf '\000\001\001\001'
        awk 'BEGIN { for (i = 0; i < 66; i++) printf "%c%c", 33 + 2 * (i * 7 % 40), 2 + i % 5 }'
        cat "$1/contents"
    } >"$1/O$level"
done
rm "$1/library" "$1/contents"
