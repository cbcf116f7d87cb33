# shellcheck shell=sh disable=SC2016
# all-modes: gcc-O2
# seconds: 300

# shellcheck source=tests/support/real_programs.sh
. "$ROOT/tests/support/real_programs.sh"
cp "$PROGRAMS/count_generate.c" some.c
cp input other && echo more >>other

assert_unchanged python 100000 python3 -c '
import hashlib, json, re, sys, threading, zlib
text = sys.stdin.read()
threads = [threading.Thread(target=zlib.compress, args=(text.encode(),)) for _ in range(4)]
[t.start() for t in threads], [t.join() for t in threads]
print(hashlib.sha1(json.dumps(re.findall(r"\d+ w", text)).encode()).hexdigest())'
assert_unchanged sqlite 100000 sqlite3 :memory: 'create table t as with recursive c(x) as
    (select 1 union all select x + 1 from c where x < 20000) select x, x * 7 % 101 y from c;
    create index i on t(y); select y, sum(x) from t group by y order by 2 limit 5'
assert_unchanged git 1000 git diff --no-index --word-diff input other
assert_unchanged xz 1000 xz -1 -T4 --block-size=32KiB
assert_unchanged gzip 100 gzip -n
assert_unchanged bzip2 100 bzip2
assert_unchanged gcc 100000 gcc -O1 -S -o - some.c
assert_unchanged gdb 100000 gdb -nx -batch -ex 'print 6 * 7' -ex 'print nothing' -ex 'print $_strlen("abc")'
assert_unchanged openssl 10000 openssl enc -aes-256-cbc -pbkdf2 -iter 500 -nosalt -pass pass:x
assert_unchanged digest 1000 openssl dgst -sha512
assert_unchanged perl 100000 perl -ne '$n{(split)[1]}++; END { eval { die "x\n" }; print $@, scalar %n }'
assert_unchanged bash 10000 bash -c 'f() { (($1 < 2)) && r=1 || { f $(($1 - 1)); r=$((r * $1)); }; }
    f 15; trap "echo caught" USR1; kill -USR1 $$; echo $r $(wc -l)'
assert_unchanged make 1000 make -n -f /dev/null some
assert_unchanged grep 100 grep -Ec '^(1|2)+ word[0-9]$'
assert_unchanged diff 100 diff -u input other
assert_unchanged tar 100 tar cf - --mtime=@0 input other
assert_unchanged find 100 find "$ROOT/runtime" -name '*.h'
assert_unchanged objdump 10000 objdump -d /bin/true
assert_unchanged format 10000 clang-format --style=GNU some.c

# Its engine is declined, and its other libraries counted.
assert_unchanged node 0 node -e 'let n = 0; for (let i = 0; i < 3e6; i++) n += i % 7;
    console.log(n, require("zlib").deflateSync("abc").length)'
if have node; then assert_note not-counted; fi
