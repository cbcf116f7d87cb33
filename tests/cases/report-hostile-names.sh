# shellcheck shell=sh
# The names of functions, files, threads and programs stay text in every view.

need objcopy
nasty=$(printf '=<script>"\047,;\033[2J\n\377')
mkdir "$nasty"
cp "$PROGRAMS/hostile_names.c" "$nasty/$nasty.c"
build "$nasty/$nasty" "$nasty/$nasty.c"
objcopy --redefine-sym "victim=@</script>${nasty#=}" "$nasty/$nasty"
profile "./$nasty/$nasty" "$(printf '=</script>\033\n\377",')"

assert_equal 'the function in JSON' "$(query functions 'name~@</script>*\\xff' calls)" 1
assert_lacks report.json '<'

# Only printable ASCII, line ends and the report's own few signs.
assert_plain() {
    assert_equal "raw bytes in $1" \
        "$(sed 's/±//g; s/[│├└]//g' "$2" | tr -d '\r\n -~' | od -An -c)" ''
}

for view in --flat --call-sites --tree --lines --waiting -A --images --threads --overhead --dump; do
    assert_status 0 cprof-report "$view"
    assert_plain "$view" stdout
    assert_contains stdout '\x1b'

    assert_status 0 cprof-report "$view" --format csv
    assert_plain "$view as CSV" stdout
    assert_plain "the notes of $view" stderr
    # With quoted fields emptied, every record has as many as the heading, and none is a formula.
    assert_equal "formulas in $view" "$(grep -Ec '(^|,)"?[=@]<' stdout || true)" 0
    assert_equal "kinds of record in $view" \
        "$(sed 's/"[^"]*"//g' stdout | awk -F , '{ print NF, /\r$/, /"/ }' | sort -u | grep -c '')" 1
done

assert_status 1 cprof-report "$nasty/absent"
assert_plain 'an error' stderr
assert_equal 'lines in an error' "$(grep -c '' stderr)" 1
