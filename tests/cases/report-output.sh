# shellcheck shell=sh
# -o loses nothing: not the old file, not an input, not a link.

cp "$PROGRAMS/two_callers.c" program.c
build program program.c
profile CPROF_HZ=0 ./program
cprof-report >expected.txt

# The name chooses the format, unless --format does.
cprof-report -o 'my report.JSON'
assert_equal 'calls in JSON' "$(json 'my report.JSON' summary.calls)" 1066
cprof-report -o forced.json --format ' Text '
assert_same expected.txt forced.json
cprof-report -o saved.cprof
cprof-report saved.cprof --output=unknown.suffix
assert_contains unknown.suffix 1,066

for name in x.pb.gz callgrind.out.gz x.PNG x.pdf x.xlsx x.yaml perf.data; do
    assert_status 2 cprof-report -o $name
    assert_contains stderr "-o $name: cprof does not write"
    assert "no $name" test ! -e $name
done
cprof-report -o forced.png --format text
assert_same expected.txt forced.png

# Links are followed, also to a file that is not there yet, and modes are kept.
mkdir folder
ln -s real folder/link
cprof-report -o folder/link
chmod 600 folder/real
cprof-report -o folder/link
assert 'still a link' test -L folder/link
assert_same expected.txt folder/real
assert_equal 'mode' "$(find folder/real -perm 600)" folder/real

{ echo before && cprof-report -o /dev/stdout && cprof-report -o - && echo after; } >streamed
{ echo before && cat expected.txt expected.txt && echo after; } >expected.streamed
assert_same expected.streamed streamed
mkfifo pipe
cat pipe >piped &
cprof-report -o pipe
wait
assert 'still a pipe' test -p pipe
assert_same expected.txt piped

# kept FILE ARGUMENTS...: the report fails and the file is as it was.
kept() {
    _file=$1
    shift
    cp "$_file" copy
    assert_status 1 "$@"
    assert "$_file is unchanged" cmp -s "$_file" copy
}

ln -s cprof.out alias
cp cprof.out other.out
kept cprof.out cprof-report -o cprof.out
assert_contains stderr 'will not overwrite cprof.out, which is an input'
kept cprof.out cprof-report -o alias
kept saved.cprof cprof-report --diff saved.cprof -o saved.cprof --format text
kept saved.cprof cprof-report saved.cprof cprof.out -o saved.cprof
kept other.out cprof-report -o other.out cprof.out
kept program cprof-report -o program
kept program.c cprof-report -o program.c
kept expected.txt cprof-report --annotate absent -o expected.txt
kept expected.txt sh -c 'ulimit -f 1 && exec cprof-report -p -q -o expected.txt'
assert_contains stderr 'cannot write expected.txt'
assert_equal 'files left behind' "$(find . -name '.cprof-*')" ''

assert_status 1 cprof-report -o absent/report.txt
assert_contains stderr 'cannot write absent/report.txt: No such file'
assert_status 1 cprof-report -o folder
for option in --flat --help; do
    assert_status 1 sh -c "cprof-report $option >/dev/full"
    assert_contains stderr 'No space left'
done

# --sum may overwrite its input.
cprof-report -s -o saved.cprof saved.cprof cprof.out
report saved.cprof
assert_equal 'summed calls' "$(query summary.calls)" 2132
assert_status 0 cprof-report -s program cprof.out
assert_status 0 cprof-report --sum program cprof.out gmon.sum
assert_empty stdout
report program gmon.sum
assert_equal 'calls of leaf in gmon.sum' "$(figure leaf calls)" 2122

# A pipe whose reader has gone.
true <pipe &
exec 3>pipe
wait
assert_status 0 sh -c 'cprof-report >&3'
assert_empty stderr
exec 3>&-

if have script; then
    on_terminal() {
        TERM=xterm script -qec "$*" /dev/null </dev/null
    }
    escape=$(printf '\033')
    assert_status 2 on_terminal cprof-report --format cprof
    assert_contains stdout 'binary format'
    assert_status 0 on_terminal NO_COLOR= cprof-report
    assert_contains stdout "$escape"
    assert_status 0 on_terminal NO_COLOR=1 cprof-report
    assert_lacks stdout "$escape"
    assert_status 0 on_terminal cprof-report --color NEVER
    assert_lacks stdout "$escape"
fi
