# Builds one of the examples against an installed gamesched:
#
#     meson setup build && meson test -C build
#
# If it is not in a standard place, add its lib/pkgconfig directory to PKG_CONFIG_PATH.
project('gamesched-example', 'c', default_options: ['c_std=c11'])

gamesched = dependency('gamesched', method: 'pkg-config')

test('effect', executable('effect', '../effect.c', dependencies: gamesched))
