# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-static musl-O2

# Being setgid is the same to the C library, and needs only a second group.
group=$(id -G | tr ' ' '\n' | grep -vx "$(id -g)" | head -n 1)
program privileged
chgrp "${group:-65534}" privileged 2>/dev/null || skip 'may not give a file to another group'
chmod g+s privileged
./privileged || [ $? -ne 77 ] || skip 'the file system ignores setgid'

assert_status 0 launch CPROF_OUTPUT=chosen CPROF_HZ=bad ./privileged
assert 'CPROF_OUTPUT is ignored' test ! -e chosen
assert_lacks stderr CPROF_HZ
