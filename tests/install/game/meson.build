# A C++ game with a plugin, which builds gamesched from subprojects/gamesched.
project('game', 'cpp', default_options: ['cpp_std=c++17', 'warning_level=3', 'werror=true'])
add_global_arguments('-Wpadded', '-ffast-math', '-DSCHED_DEBUG', language: ['c', 'cpp'])

by_name = dependency('gamesched', version: '>=2.0')
by_variable = subproject('gamesched').get_variable('gamesched_dep')
message('gamesched is', by_name.version())

executable('game', 'main.cpp', 'play.cpp', dependencies: by_name)
plugin = shared_library('plugin', 'play.cpp', dependencies: by_variable)
executable('engine', 'main.cpp', link_with: plugin)
