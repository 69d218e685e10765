# Builds two of the examples against an installed gamesched:
#
#     cmake -S . -B build && cmake --build build && ctest --test-dir build
#
# If it is not in a standard place, add -DCMAKE_PREFIX_PATH=its/prefix to the first command.
# To install nothing, add -DAMALGAMATION=../../amalgamation, which the tarball has, instead.
cmake_minimum_required(VERSION 3.20)
project(gamesched_example C CXX)

if(AMALGAMATION)
  add_subdirectory("${AMALGAMATION}" gamesched)
else()
  find_package(gamesched 2.0 CONFIG REQUIRED)
endif()

add_executable(effect ../effect.c)
target_link_libraries(effect PRIVATE gamesched::gamesched)

add_executable(rpg ../rpg/enemy.cpp ../rpg/knight.cpp ../rpg/main.cpp ../rpg/save.cpp)
target_compile_features(rpg PRIVATE cxx_std_20)
target_link_libraries(rpg PRIVATE gamesched::gamesched)

enable_testing()
add_test(NAME effect COMMAND effect)
add_test(NAME rpg COMMAND rpg)
