# Compiles gamesched as a part of your build, as gamesched::gamesched.  See gamesched-building(7).
# It works in the source's packaging/cmake, and in any folder that has the amalgamation's files.
cmake_minimum_required(VERSION 3.14...3.25)
project(gamesched C) # a VERSION here would become that of a game that has none

if(EXISTS "${PROJECT_SOURCE_DIR}/gamesched.c")
  set(headers "${PROJECT_SOURCE_DIR}")
  add_library(gamesched gamesched.c)
else()
  get_filename_component(top "${PROJECT_SOURCE_DIR}/../.." ABSOLUTE)
  set(headers "${top}/include")
  string(REGEX REPLACE "[][*?]" "[\\0]" literal_top "${top}")
  file(GLOB sources CONFIGURE_DEPENDS "${literal_top}/lib/*/*.c")
  add_library(gamesched ${sources})
  # The game's own include_directories() are inherited, and may have a base/base.h too.
  target_include_directories(gamesched BEFORE PRIVATE "${headers}" "${top}/lib")
endif()
add_library(gamesched::gamesched ALIAS gamesched)
target_include_directories(gamesched SYSTEM INTERFACE "$<BUILD_INTERFACE:${headers}>")

# The game's add_compile_options() are inherited.  Its warnings and C++ flags do not suit this code.
get_directory_property(options COMPILE_OPTIONS)
list(FILTER options EXCLUDE REGEX "^-(W[-+=a-z0-9]+|std=(c|gnu)\\+\\+[0-9a-z]+|f(no-)?rtti)$")
set_property(TARGET gamesched PROPERTY COMPILE_OPTIONS "${options}")

# Private, since a C feature is an error in a project that enables only C++.
target_compile_features(gamesched PRIVATE c_std_11)
target_compile_definitions(gamesched PRIVATE SCHED_BUILD_)
target_compile_options(gamesched PRIVATE -USCHED_DEBUG) # it is for the game's calls
set_target_properties(gamesched PROPERTIES
  C_STANDARD 11 C_VISIBILITY_PRESET hidden DEFINE_SYMBOL DLL_EXPORT POSITION_INDEPENDENT_CODE ON
  UNITY_BUILD OFF)

# The names that libtool makes of ABI_VERSION in configure.ac.
set_target_properties(gamesched PROPERTIES SOVERSION 3 VERSION 3.0.0)

if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
  # A callback may throw through the C calls, and CMAKE_C_FLAGS may have more warnings.
  # Fast math would remove the tests for NaN.
  target_compile_options(gamesched PRIVATE -fexceptions -w -fno-fast-math)

  # A game that chose only a C++ compiler gets the default one for C, whose bytecode it cannot link.
  if(CMAKE_CXX_COMPILER_ID AND NOT "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}" STREQUAL
      "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
    target_compile_options(gamesched PRIVATE -fno-lto)
  endif()
endif()
