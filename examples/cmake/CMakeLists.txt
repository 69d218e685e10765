# Builds two of the examples against an installed gamesched:
#
#     cmake -S . -B build && cmake --build build && ctest --test-dir build
#
# If it is not in a standard place, add its lib/pkgconfig directory to PKG_CONFIG_PATH.
cmake_minimum_required(VERSION 3.20)
project(gamesched_example C CXX)

find_package(PkgConfig REQUIRED)
pkg_check_modules(gamesched REQUIRED IMPORTED_TARGET gamesched)

add_executable(effect ../effect.c)
target_compile_features(effect PRIVATE c_std_11)
target_link_libraries(effect PRIVATE PkgConfig::gamesched)

add_executable(actor ../actor.cpp)
target_compile_features(actor PRIVATE cxx_std_17)
target_link_libraries(actor PRIVATE PkgConfig::gamesched)

enable_testing()
add_test(NAME effect COMMAND effect)
add_test(NAME actor COMMAND actor)
