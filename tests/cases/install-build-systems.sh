# shellcheck shell=sh
# The recipes of cprof(3) count a whole project: its program, a static library and a shared one.
# all-modes: cc-O2
# seconds: 300

# shellcheck source=tests/support/installed.sh
. "$ROOT/tests/support/installed.sh"
need pkg-config
make_here install PREFIX="$PWD/prefix" >/dev/null
export PATH="$PWD/prefix/bin:$PATH" CC
export PKG_CONFIG_PATH="$PWD/prefix/lib/pkgconfig" CMAKE_PREFIX_PATH="$PWD/prefix"
unset CFLAGS CXXFLAGS LDFLAGS

# project [LINES]: a fresh copy, with these in its build files.
project() {
    rm -rf project built
    cp -R "$FIXTURES/project" project
    printf '%s\n' "$@" >lines
    for file in CMakeLists.txt meson.build; do
        sed '/cprof goes here/r lines' "$FIXTURES/project/$file" >"project/$file"
    done
}

# assert_whole HOOKS COMMAND...
assert_whole() {
    hooks=$1
    shift
    rm -f cprof.out*
    profile "$@"
    assert_equal hooks "$(query processes hooks)" "$hooks"
    assert_counts calls <<END
in_shared_library 100
in_static_library 200
main 1
END
    assert 'no gmon.out' test ! -e gmon.out
}

with_flags() {
    CFLAGS="-O2 -g $(pkg-config --cflags cprof-pg)" LDFLAGS=$(pkg-config --libs cprof-pg) "$@" >log
}

if have autoreconf automake libtoolize; then
    project
    (cd project && autoreconf -i 2>log && with_flags ./configure && make >log)
    assert_whole pg project/whole
fi

if have meson ninja; then
    project
    with_flags meson setup built project
    ninja -C built >log
    assert_whole pg built/whole

    project "add_project_dependencies(dependency('cprof-pg'), language: 'c')"
    meson setup built project >log
    ninja -C built >log
    assert_whole pg built/whole
fi

need cmake
project
with_flags cmake -S project -B built
cmake --build built >log
assert_whole pg built/whole

# The folder `built` is kept, as CMake takes long to examine a compiler.
project
for target in cprof pg; do
    printf '%s\n' 'find_package(cprof REQUIRED)' "link_libraries(cprof::$target)" \
        'install(IMPORTED_RUNTIME_ARTIFACTS cprof::runtime DESTINATION lib)' >lines
    sed '/cprof goes here/r lines' "$FIXTURES/project/CMakeLists.txt" >project/CMakeLists.txt
    LDFLAGS=-Wl,--as-needed cmake -S project -B built -DCMAKE_SKIP_RPATH=ON >log
    cmake --build built >log
    cmake --install built --prefix "$PWD/bundle" >log
    assert_equal 'broken links' "$(find -L bundle -type l)" ''
    assert_whole "$([ $target = pg ] && echo pg || echo instrument-functions)" \
        LD_LIBRARY_PATH="$PWD/bundle/lib:$PWD/built" built/whole
done

version=$(cprof-run --version | cut -d ' ' -f 2) major=${version%%.*}
mkdir versions
cat >versions/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.19)
project(versions NONE)
foreach(wanted $major $version "0.9...<99" 0.9...$version $version...99 "0.9...<$version" 98...99 0.9 99)
  find_package(cprof \${wanted} QUIET)
  string(APPEND found \${cprof_FOUND})
endforeach()
message(STATUS "found \${found}")
END
cmake -S versions -B versions/built >log
assert_contains log 'found 111110000'
