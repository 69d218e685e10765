/* Boxes, and round shapes with smooth edges, on any SDL renderer. */
#include "draw.h"

#define MAX_RADIUS 160

enum look { SOLID, GLOW, LOOKS };

static SDL_Renderer *renderer;
static SDL_Texture *sprites[LOOKS][MAX_RADIUS + 1]; /* made on first use; the renderer frees them */

bool draw_init(SDL_Renderer *target)
{
	renderer = target;
	return SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND) == 0;
}

/* A reset of the device takes the textures' pixels with it.  Each is made again on its next use. */
void draw_drop_textures(void)
{
	for (int look = 0; look < LOOKS; look++) {
		for (int radius = 0; radius <= MAX_RADIUS; radius++) {
			if (sprites[look][radius])
				SDL_DestroyTexture(sprites[look][radius]);
			sprites[look][radius] = NULL;
		}
	}
}

int draw_textures(void)
{
	int count = 0;

	for (int look = 0; look < LOOKS; look++)
		for (int radius = 0; radius <= MAX_RADIUS; radius++)
			count += sprites[look][radius] != NULL;
	return count;
}

/* Writes what has been drawn, but not yet presented, as a BMP file. */
bool draw_save(const char *path)
{
	SDL_Surface *shot;
	int width, height;
	bool saved;

	if (SDL_GetRendererOutputSize(renderer, &width, &height) < 0)
		return false;
	shot = SDL_CreateRGBSurfaceWithFormat(0, width, height, 24, SDL_PIXELFORMAT_BGR24);
	if (!shot)
		return false;
	saved = !SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_BGR24, shot->pixels,
				      shot->pitch) &&
		!SDL_SaveBMP(shot, path);
	SDL_FreeSurface(shot);
	return saved;
}

Uint32 fade(Uint32 colour, double opacity)
{
	return (colour & ~0xffu) | (Uint32)(255 * cpfclamp01(opacity));
}

void draw_box(int x, int y, int width, int height, Uint32 colour)
{
	if (width <= 0 || height <= 0)
		return;
	SDL_SetRenderDrawColor(renderer, (Uint8)(colour >> 24), (Uint8)(colour >> 16),
			       (Uint8)(colour >> 8), (Uint8)colour);
	SDL_RenderFillRect(renderer, &(SDL_Rect){ x, y, width, height });
}

static SDL_Texture *make_sprite(enum look look, int radius)
{
	static Uint32 pixels[(2 * MAX_RADIUS + 1) * (2 * MAX_RADIUS + 1)];
	int side = 2 * radius + 1;
	SDL_Texture *sprite = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA8888,
						SDL_TEXTUREACCESS_STATIC, side, side);

	for (int y = 0; y < side; y++) {
		for (int x = 0; x < side; x++) {
			double depth =
				cpfmax(radius + 0.5 - cpvlength(cpv(x - radius, y - radius)), 0);

			pixels[y * side + x] =
				fade(~0u, look == GLOW ? cpfpow(depth / radius, 2) : depth);
		}
	}
	SDL_UpdateTexture(sprite, NULL, pixels, side * (int)sizeof(pixels[0]));
	SDL_SetTextureBlendMode(sprite, SDL_BLENDMODE_BLEND);
	return sprite;
}

static void draw_sprite(enum look look, cpVect centre, double size, Uint32 colour)
{
	int radius = (int)cpfclamp(size, 1, MAX_RADIUS);
	SDL_Texture **sprite = &sprites[look][radius];
	SDL_Rect place = { (int)lround(centre.x) - radius, (int)lround(centre.y) - radius,
			   2 * radius + 1, 2 * radius + 1 };

	if (!*sprite)
		*sprite = make_sprite(look, radius);
	SDL_SetTextureColorMod(*sprite, (Uint8)(colour >> 24), (Uint8)(colour >> 16),
			       (Uint8)(colour >> 8));
	SDL_SetTextureAlphaMod(*sprite, (Uint8)colour);
	SDL_RenderCopy(renderer, *sprite, NULL, &place);
}

void draw_disc(cpVect centre, double radius, Uint32 colour)
{
	draw_sprite(SOLID, centre, radius, colour);
}

void draw_glow(cpVect centre, double radius, Uint32 colour)
{
	draw_sprite(GLOW, centre, radius, colour);
}

/* A circle of dots, `spacing` pixels apart. */
void draw_dots(cpVect centre, double radius, double spacing, Uint32 colour)
{
	int dots = (int)(2 * CP_PI * radius / spacing);

	for (int i = 0; i < dots; i++)
		draw_disc(cpvadd(centre, cpvmult(cpvforangle(2 * CP_PI * i / dots), radius)), 1,
			  colour);
}

/* Clockwise from the top.  It goes pixel by pixel, so keep it small. */
void draw_arc(cpVect centre, double radius, double turns, Uint32 colour)
{
	int reach = (int)radius + 2;

	for (int y = -reach; y <= reach; y++) {
		for (int x = -reach; x <= reach; x++) {
			double ink = 1.5 - cpfabs(cpvlength(cpv(x, y)) - radius);

			if (ink > 0 && CP_PI - atan2(x, y) < 2 * CP_PI * turns)
				draw_box((int)lround(centre.x) + x, (int)lround(centre.y) + y, 1, 1,
					 fade(colour, ink));
		}
	}
}
