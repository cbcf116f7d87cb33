# shellcheck shell=sh
# all-modes: gcc-O1

need mkfs.btrfs unshare
truncate -s 120M image
mkfs.btrfs -q image >/dev/null
mkdir disk
unshare -m mount -o loop image disk 2>/dev/null || skip 'may not mount btrfs'

# Once its pages have been written back, each change to the profile would need a new block.
cat >fill.sh <<'END'
mount -o loop image disk && cd disk || exit
{
    until [ -s ../up ]; do sleep 0.05; done
    cat /dev/zero >filler
    sync -f .
    while head -c 4096 /dev/zero >>filler; do :; done
    sync -f .
} 2>/dev/null | ../rendezvous >../up || exit
cp cprof.out ../kept
END

program rendezvous
assert_status 0 unshare -m sh fill.sh
report kept
assert_equal calls "$(figure leaf calls)" 1000
