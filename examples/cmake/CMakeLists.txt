# Builds two of the examples against an installed gamesched:
#
#     cmake -S . -B build && cmake --build build && ctest --test-dir build
#
# If it is not in a standard place, add -DCMAKE_PREFIX_PATH=its/prefix to the first command.
# To install nothing, add -DAMALGAMATION=folder/of/gamesched.c instead.
cmake_minimum_required(VERSION 3.20)
project(gamesched_example C CXX)

if(AMALGAMATION)
  get_filename_component(folder "${AMALGAMATION}" ABSOLUTE)
  add_library(gamesched STATIC "${folder}/gamesched.c")
  target_include_directories(gamesched PUBLIC "${folder}")
  target_compile_features(gamesched PUBLIC c_std_11)
  add_library(gamesched::gamesched ALIAS gamesched)
else()
  find_package(gamesched 1.1 CONFIG REQUIRED)
endif()

add_executable(effect ../effect.c)
target_link_libraries(effect PRIVATE gamesched::gamesched)

add_executable(rpg ../rpg/enemy.cpp ../rpg/knight.cpp ../rpg/main.cpp)
target_compile_features(rpg PRIVATE cxx_std_20)
target_link_libraries(rpg PRIVATE gamesched::gamesched)

enable_testing()
add_test(NAME effect COMMAND effect)
add_test(NAME rpg COMMAND rpg)
