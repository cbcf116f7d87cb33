# shellcheck shell=sh
# Debug files, binaries and source come from a debuginfod server, here one of the test's own.
need debuginfod-find python3 objcopy
cp "$PROGRAMS/fib.c" .
build fib fib.c -Wl,--build-id=0xc0ffee4242
served=site/buildid/c0ffee4242
mkdir -p "$served/source$PWD"
objcopy --only-keep-debug fib $served/debuginfo
objcopy --strip-all fib
cp fib $served/executable
mv fib.c "$served/source$PWD"
profile CPROF_HZ=0 ./fib
assert_note stripped
assert_contains report.json 'only exported functions have names'

python3 -u -m http.server --bind 127.0.0.1 --directory site 0 >greeting 2>requests &
server=$!
trap 'kill $server' EXIT
wait_for greeting
url=http://127.0.0.1:$(sed -n 's/.* port \([0-9]*\) .*/\1/p' greeting)
export no_proxy='*' DEBUGINFOD_CACHE_PATH="$PWD/cache" DEBUGINFOD_RETRY_LIMIT=0

DEBUGINFOD_URLS='' cprof-report >/dev/null
assert_empty requests

export DEBUGINFOD_URLS="$url"
DEBUGINFOD_MAXSIZE=1 cprof-report --format json >report.json
assert_contains report.json 'debuginfod-find failed'
rm -r cache

assert_status 0 env DEBUGINFOD_VERBOSE=1 DEBUGINFOD_PROGRESS=1 cprof-report --annotate fib --format json
assert_empty stderr
mv stdout report.json
assert_equal calls "$(figure fib calls)" 21891
assert_equal 'notes on names' "$(query notes 'code~[ds][et][br]*' :count)" 0
assert_contains report.json 'fib(n - 1)'
assert_equal 'stale lines' "$(query annotation stale=true :count)" 0

rm fib
report
assert_equal 'calls without the program' "$(figure fib calls)" 21891
assert_contains requests c0ffee4242/executable

# A server that lacks the file is nothing to remark on.
rm -r cache site/buildid
report
assert_note image-missing
assert_lacks report.json debuginfod-find
