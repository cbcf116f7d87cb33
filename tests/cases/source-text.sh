# shellcheck shell=sh
# modes: cc-O0
# Source as people save it, and as they move and edit it.
mkdir -p 'my project/the src'
source='my project/the src/café.c'
printf '%b\r\n' '\0357\0273\0277void leaf(void) {}' 'int main(void)' '{' \
    '\tleaf();\t/* Latin-1 caf\0351 */' \
    '\tleaf(); leaf(); /* UTF-8 caf\0303\0251 \0346\0227\0245 */' \
    '\treturn 0; /* \0033[31m */' '}' 'int after;' >"$source"
touch -t 200001010000 "$source"
build program "$source"
profile ./program

cprof-report --annotate main >text
assert_matches text ' 1 +4 {10}leaf\(\); /\* Latin-1 café \*/$'
assert_matches text ' 2 +5 {10}leaf\(\); leaf\(\); /\* UTF-8 café 日 \*/$'
assert_contains text '/* \x1b[31m */'
assert_matches text ' 7  }$'
assert_lacks text "$(printf '\r')"
assert_lacks text 'int after'
assert_lacks text newer
report --annotate leaf
assert_equal 'a one-line function' "$(query annotation text)" 'void leaf(void) {}'

mv 'my project' 'moved project'
cprof-report --annotate main >text
assert_contains text --source-dir
assert_matches text ' 2 +5$'
cprof-report --annotate main --source-dir nowhere --source-dir 'moved project' >text
assert_contains text 'Latin-1 café'

touch -t 209901010000 'moved project/the src/café.c'
cprof-report --annotate main --source-dir 'moved project' >text
assert_contains text 'is newer than'
