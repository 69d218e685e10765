/* Shapes and letters.  A colour is 0xRRGGBBAA. */
#ifndef DRAW_H
#define DRAW_H

#include <SDL.h>
#include <chipmunk/chipmunk.h>
#include <stdbool.h>

#define NIGHT  0x0d1120ffu
#define PANEL  0x161c31ffu
#define LINE   0x28314fffu
#define GREY   0x8490b4ffu
#define WHITE  0xeef2ffffu
#define GREEN  0x62e6a0ffu
#define RED    0xff5d73ffu
#define YELLOW 0xffd25effu
#define BLUE   0x55bcffffu
#define VIOLET 0xc792ffffu

/* draw.c */
bool draw_init(SDL_Renderer *target);
void draw_drop_textures(void);
int draw_textures(void);
bool draw_save(const char *path);
Uint32 fade(Uint32 colour, double opacity);
void draw_box(int x, int y, int width, int height, Uint32 colour);
void draw_disc(cpVect centre, double radius, Uint32 colour);
void draw_glow(cpVect centre, double radius, Uint32 colour);
void draw_dots(cpVect centre, double radius, double spacing, Uint32 colour);
void draw_arc(cpVect centre, double radius, double turns, Uint32 colour);

/* font.c: a letter takes 6 * size pixels across and 5 * size down */
void draw_text(int x, int y, int size, Uint32 colour, SDL_PRINTF_FORMAT_STRING const char *format,
	       ...) SDL_PRINTF_VARARG_FUNC(5);

#endif
