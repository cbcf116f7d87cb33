# shellcheck shell=sh
# modes: cc-O2-plain-run

getconf GNU_LIBC_VERSION >/dev/null 2>&1 || skip "these are about glibc's loader"

program everyday

echo 'A child that is forked while another thread is in dlclose does not hang.'
profile ./everyday forks
assert_equal processes "$(query processes :count)" 21

echo 'Nor does iconv, which loads a library with a lock held.'
profile CPROF_COUNT=1 CPROF_EVENTS=heap 'CPROF_LATENCY=conv*' ./everyday converts
assert_equal calls "$(figure converts calls)" 1

profile ./everyday destructor
assert_between "a key's destructor" "$(figure destructor total.cpu)" 0.06 0.14

for events in cpu cpu,wall; do
    profile CPROF_EVENTS=$events ./everyday switches
    assert_between "time in swapcontext, with $events" "$(query events name=cpu total)" 0.14 0.3
done

echo 'volatile double x = 8; double cbrt(double); void root(void) { x = cbrt(x) + 6; }' >plugin.c
compile -shared -fPIC -fno-builtin plugin.c -lm -o lazy.so
cp lazy.so now.so
profile CPROF_COUNT=1 ./everyday plugins
assert_equal 'calls into a library that only plugins need' "$(figure cbrt calls)" 1010

echo 'A library that does not say that it has been loaded is not patched later, as if it were new.'
echo 'void start(void) {}' >>plugin.c
compile -shared -fPIC -fno-builtin plugin.c -lm -Wl,-init,start -o lazy.so
profile CPROF_COUNT=1 ./everyday plugins
assert_note not-counted

echo 'Timing a function that the runtime itself calls does not hang a child.'
profile 'CPROF_LATENCY=getauxval,__getauxval,probe' ./everyday forks
assert_equal processes "$(query processes :count)" 21
