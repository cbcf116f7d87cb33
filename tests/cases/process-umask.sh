# shellcheck shell=sh
# modes: cc-O2
# A daemon clears its umask, yet other users must not get to change a profile that it has mapped.

echo 'int main(void) { return 0; }' >nothing.c
build nothing nothing.c
(umask 0 && launch CPROF_OUTPUT=profiles/ ./nothing)
assert_equal 'what the group may write' "$(find profiles -perm -020 | grep -c .)" 2
assert_equal 'what anyone may write' "$(find profiles -perm -002)" ''
