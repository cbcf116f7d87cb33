# shellcheck shell=sh
# The system's own programs give the same output under everything that stands in for their imports.

# unchanged COMMAND...
unchanged() {
    "$@" >expected
    rm -rf profiles
    assert_status 0 cprof-run --libcalls --events cpu,heap -o profiles/ "$@"
    assert "the output of $1" cmp expected stdout
    report profiles
    assert_between "functions that $1 called" "$(query functions calls!=null calls!=0 :count)" 3 100000
}

awk 'BEGIN { for (i = 0; i < 50000; i++) print (i * 7919) % 10007, "line", i }' >lines
unchanged sort -n lines
if have gzip; then unchanged gzip -cn lines; fi
if have python3; then
    unchanged "$(python3 -c 'import sys; print(sys.executable)')" -c \
        'import json, math, zlib; print(json.dumps([math.sin(i) for i in range(999)]), zlib.crc32(b"x"))'
fi
