# shellcheck shell=sh disable=SC2034,SC2154
# What is too slow for the tests to run under cprof-run --count: runtimes that it must decline, and a
# part of Python's test suite.

# unharmed NAME COMMAND...: it succeeds, and prints the same as without.
unharmed() (
    name=$1 && shift && cd "$race" || exit
    if ! "$@" >expected 2>&1; then
        note "Left out: $name under --count, since the same command fails without cprof."
    elif cprof-run --count -o "$name/" "$@" >actual 2>&1 && cmp -s expected actual; then
        add_cell targets "$name: unchanged"
    else
        wrong "$name under --count: its output or status changed"
    fi
)

workload programs 'other runtimes, --count' ''
if have java; then unharmed java java -version; fi
if have go; then
    cat >"$race/hello.go" <<'END'
package main
// static int twice(int n) { return 2 * n; }
import "C"
func main() { done := make(chan C.int); go func() { done <- C.twice(21) }(); println(<-done) }
END
    (cd "$race" && GOCACHE=$BENCH/go-cache GOPATH=$race/go go build -o hello hello.go)
    unharmed Go ./hello
fi

if have python3 && python3 -c 'import test.test_json' 2>/dev/null; then
    unharmed "Python's tests" sh -c 'python3 -m test test_json test_re test_threading_local test_fork1 \
        test_exceptions test_generators test_zlib test_ctypes test_struct >log 2>&1 && echo passed'
else
    note "Left out: Python's test suite, which is not installed (libpython3-testsuite)."
fi
