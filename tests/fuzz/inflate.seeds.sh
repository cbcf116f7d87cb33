# shellcheck shell=sh
# Stored, fixed and dynamic blocks: gzip's data between a zlib header and a wrong checksum.
set -e
for source in tests/fixtures/object/tiny.c tools/object/inflate.c /bin/sh; do
    for size in 20 300 9000; do
        actual=$(head -c $size $source | wc -c)
        {
            printf '%b\170\234' "\\0$(printf %o $((actual % 256)))\\0$(printf %o $((actual / 256)))"
            head -c $size $source | gzip -n | tail -c +11
        } >"$1/${source##*/}-$size"
    done
done
printf '\001\000\170\001\001\001\000\376\377a\000b\000b' >"$1/stored"
gzip -c tests/fixtures/object/tiny.c >"$1/gzip"
