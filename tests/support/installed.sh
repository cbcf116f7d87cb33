# shellcheck shell=sh
# For the cases that install cprof and then use it as a stranger would.

# Nothing of the build under test may be found by accident.
PATH=$(echo "$PATH" | tr : '\n' | grep -vxF "$BUILD/bin" | paste -s -d :)
unset MAKEFLAGS MAKELEVEL MFLAGS LD_LIBRARY_PATH

# make_here TARGET-AND-SETTINGS...: for the build under test, which it leaves as it is.
make_here() {
    make -s -C "$ROOT" -o all BUILD="$BUILD" "$@"
}

write_program() {
    cat >prog.c <<'END'
#include <cprof.h>

static int fib(int n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

int main(void)
{
    return fib(20) != 6765 || cprof_call_seq() == 0;
}
END
}

# assert_profiles WHAT COMMAND...
assert_profiles() {
    _way=$1
    shift
    rm -f cprof.out*
    profile "$@"
    assert_equal "$_way" "$(figure fib calls)" 21891
}

# use_by_cc LOG: follows what `make install` printed.
use_by_cc() {
    write_program
    sed -n 's/^    \(export \)/\1/p' "$1" >exports
    # shellcheck source=/dev/null
    . ./exports
    eval "$CC $(sed -n 's/^    cc //p' "$1")"
    assert_profiles 'the cc line' ./a.out
}

use_by_run() {
    sed '/cprof.h/d; s/ || cprof_call_seq() == 0//' prog.c >alone.c
    $CC -pg alone.c -o alone
    assert_profiles cprof-run cprof-run ./alone
}

use_by_pkg_config() {
    have pkg-config || return 0
    eval "$CC prog.c $(pkg-config --cflags --libs cprof) -o by-pkg-config"
    assert_profiles pkg-config ./by-pkg-config
    eval "$CC prog.c $(pkg-config --cflags --libs cprof-pg) -o by-pkg-config"
    assert_profiles 'pkg-config cprof-pg' ./by-pkg-config
    assert_equal hooks "$(query processes hooks)" pg
}

# use_by_cmake CC CXX
use_by_cmake() {
    have cmake "$1" "$2" || return 0
    mkdir -p project
    cp prog.c project
    cat >project/prog.cc <<'END'
#include <cprof.h>
#include <vector>

__attribute__((noinline)) int fib(int n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

int main()
{
    std::vector<int> results(1, fib(20));
    return results[0] != 6765 || cprof_call_seq() == 0;
}
END
    cat >project/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.15)
project(user C CXX)
find_package(cprof 1.0 REQUIRED)
add_executable(in-c prog.c)
add_executable(in-cxx prog.cc)
target_link_libraries(in-c PRIVATE cprof::cprof)
target_link_libraries(in-cxx PRIVATE cprof::cprof)
END
    CC=$1 CXX=$2 CFLAGS='' LDFLAGS='' cmake -S project -B "cmake-$1" >cmake.log
    cmake --build "cmake-$1" >>cmake.log
    assert_profiles "CMake and $1" "cmake-$1/in-c"
    profile "cmake-$1/in-cxx"
    assert_equal "CMake and $2" "$(query functions symbol=_Z3fibi calls)" 21891
    if [ "$2" = g++ ]; then
        assert_equal 'hooks in the standard library' "$(query functions 'name~std::*' calls!=null :count)" 0
    fi
}

# install_and_remove FOLDER: builds there, installs outside it, and uses cprof with FOLDER gone.
install_and_remove() {
    (unset BUILD && make -s -C "$1" install PREFIX="$PWD/prefix") >install.log
    rm -rf "$1"
    use_by_cc install.log
    assert_equal 'the reporter' "$(command -v cprof-report)" "$PWD/prefix/bin/cprof-report"
    use_by_run
    use_by_pkg_config
    use_by_cmake gcc g++
    use_by_cmake clang clang++
}
