# shellcheck shell=sh
# --annotate shows a Fortran routine from its heading to its end, and no further.
need gfortran
source=$FIXTURES/object/routines.f90
gfortran -g -O0 -finstrument-functions "$source" -L"$BUILD/lib" -Wl,-rpath,"$BUILD/lib" -lcprof -o routines
profile ./routines

for routine in step twice inner MAIN; do
    report --annotate "*$routine*"
    assert_equal "lines of $routine" "$(query annotation line | sed -n '1p; $p' | xargs)" \
        "$(grep -n "! [a-z]* of $routine" "$source" | cut -d : -f 1 | xargs)"
done
