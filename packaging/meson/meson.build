# Compiles the amalgamation, which must be beside this file, as a subproject.
# See gamesched-building(7).
project('gamesched', 'c', meson_version: '>=0.56', default_options: ['default_library=static'])

cc = meson.get_compiler('c')
here = include_directories('.', is_system: true)
version = cc.get_define('SCHED_VERSION', prefix: '#include "gamesched.h"',
  include_directories: here)

# A callback may throw through the C calls, and the game's warnings are for its own code.
# Fast math would remove the tests for NaN.
flags = cc.get_argument_syntax() == 'gcc' ? ['-fexceptions', '-w', '-fno-fast-math'] : []
if get_option('default_library') != 'static'
  flags += ['-DSCHED_BUILD_', '-DDLL_EXPORT']
endif

# Only a shared library is needed at run time, so only that is installed with the game.
# Its version is the one that libtool makes of ABI_VERSION in configure.ac.
gamesched = library('gamesched', 'gamesched.c', c_args: flags, pic: true, version: '3.0.0',
  override_options: ['c_std=c11', 'unity=off'], install: get_option('default_library') != 'static')

gamesched_dep = declare_dependency(link_with: gamesched, include_directories: here,
  version: version.strip('"'))
meson.override_dependency('gamesched', gamesched_dep)
