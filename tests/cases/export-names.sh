# shellcheck shell=sh
# Names that are markup in some format stay text in every one, and the file stays valid.
# shellcheck source=tests/support/exports.sh
. "$ROOT/tests/support/exports.sh"
need objcopy

# assert_names FILE
assert_names() {
    while IFS= read -r name; do assert_contains "$1" "$name"; done <names.expected
}

profile_awkward_names
for format in text json html callgrind dot folded gprof; do
    cprof-report --format $format -o out.$format
    assert_equal "control characters in $format" \
        "$(tr -d '\n\t\f\040-\176\200-\376' <out.$format | wc -c)" 0
    if have iconv; then assert_status 0 iconv -f UTF-8 -t UTF-8 out.$format; fi
done
assert_names out.text
assert_names out.gprof
assert_equal 'functions in JSON' "$(json out.json functions calls!=null :count)" 8

assert_lacks out.html '<img'
assert_lacks out.html '<!--'
assert_equal 'ends of scripts' "$(grep -c '</script' out.html)" "$(grep -c '<script' out.html)"

assert_equal 'folded lines without one count' "$(grep -Evc '[^0-9 ]+[0-9]* [0-9]+$' out.folded)" 0
assert_contains out.folded "main;=1+2,\"a\"\\x3b'b' &amp\\x3b \\N\\x207;</script><img src=x><!-- "

cprof-report -o out.csv
assert_contains out.csv "\"'=1+2,\"\"a\"\";'b' &amp; \\N 7\""

if have go; then
    cprof-report -o out.pprof
    go tool pprof -raw out.pprof >pprof.raw
    assert_names pprof.raw
    assert_contains pprof.raw '</script>\x1b\x0a\xff";'
    assert_contains pprof.raw '=<img src=x>"\x1b[31m\xff,;'
fi
if have callgrind_annotate; then
    assert_status 0 callgrind_annotate --auto=no --threshold=100 --inclusive=yes out.callgrind
    assert_empty stderr
    assert_names stdout
fi
if have dot; then
    assert_status 0 dot -Tsvg out.dot
    assert_empty stderr
    assert_lacks stdout '<img'
    sed "s/&lt;/</g; s/&gt;/>/g; s/&quot;/\"/g; s/&#39;/'/g; s/&#45;/-/g; s/&amp;/\\&/g" stdout >drawn
    assert_names drawn
fi
if have gprof; then
    cprof-report -o out.gmon
    gprof -b -p awkward out.gmon >gprof.flat
    assert_matches gprof.flat ' 4 .*</script><img src=x><!--$'
fi
