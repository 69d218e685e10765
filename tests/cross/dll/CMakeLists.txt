# The scenario, with the DLL copied to its side.
cmake_minimum_required(VERSION 3.21)
project(scenario C)

find_package(gamesched CONFIG REQUIRED)
add_executable(scenario ../scenario.c)
target_link_libraries(scenario PRIVATE gamesched::gamesched)
add_custom_command(TARGET scenario POST_BUILD COMMAND_EXPAND_LISTS
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_RUNTIME_DLLS:scenario> $<TARGET_FILE_DIR:scenario>)
