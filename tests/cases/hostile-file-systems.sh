# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-static

# Four processes at once, in the current directory, behind the command in its arguments.
cat >crowd.sh <<'END'
: >"$HERE/started"
for count in 1 2 3 4; do
    { until [ -e "$HERE/go" ]; do sleep 0.05; done; } | "$@" "$HERE/rendezvous" >>"$HERE/started" &
    until [ "$(wc -l <"$HERE/started")" -ge $count ]; do sleep 0.02; done
done
"$@" cprof-report --format json cprof.out* >"$HERE/live.json"
kill -KILL "$(json "$HERE/live.json" processes pid | head -n 1)"
: >"$HERE/go"
wait
rm "$HERE/go"
"$@" cprof-report --format json cprof.out* >"$HERE/ended.json"
"$@" "$HERE/rendezvous" </dev/null >/dev/null
"$@" cprof-report --format json cprof.out >"$HERE/next.json"
ls -A >"$HERE/files"
END
export HERE="$PWD"

check() {
    echo "$*"
    assert_status 0 "$@"
    assert_lacks stderr cprof:
    assert_equal running "$(json live.json processes ended=running :count)" 4
    assert_equal killed "$(json ended.json processes ended=unfinished :count)" 1
    assert_equal calls "$(json ended.json functions name=leaf calls)" 3500
    assert_equal 'a later run replaces the dead one' "$(json next.json processes ended)" exit
    assert_equal files "$(grep -c '' files)" 4
}

program rendezvous

for restriction in no-locks no-unnamed-files; do
    can_confine $restriction || continue
    mkdir $restriction
    check sh -c "cd $restriction && exec sh ../crowd.sh confine $restriction"
done

need unshare
mkdir layers merged
overlay='mount -t tmpfs tmpfs layers && mkdir layers/lower layers/upper layers/work &&
    mount -t overlay overlay -o lowerdir=layers/lower,upperdir=layers/upper,workdir=layers/work merged'
unshare -rm sh -c "$overlay" 2>/dev/null || skip 'may not mount an overlay'
check unshare -rm sh -c "$overlay && cd merged && exec sh ../crowd.sh"

echo 'A process in another pid namespace cannot be asked, and so keeps its file.'
check_other='{ until [ -e ../seen ]; do sleep 0.05; done; } | unshare -pf ../rendezvous >../up &
    until [ -s ../up ]; do sleep 0.02; done; ../rendezvous </dev/null; : >../seen; wait; ls >../files'
assert_status 0 unshare -rm sh -c "$overlay && cd merged || exit; $check_other"
assert_equal files "$(grep -c '' files)" 2
