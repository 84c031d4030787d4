// SPDX-License-Identifier: GPL-2.0-or-later
#include "opengl.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#define GET(field, word) LGPU_FIELD_GET(LGPU_##field, word)

void opengl_check(void)
{
	GLenum error = glGetError();

	if (error)
		errx(EXIT_FAILURE, "OpenGL error 0x%x", error);
}

static void attach(GLenum attachment, GLenum format, uint32_t width, uint32_t height)
{
	GLuint buffer;

	glGenRenderbuffers(1, &buffer);
	glBindRenderbuffer(GL_RENDERBUFFER, buffer);
	glRenderbufferStorage(GL_RENDERBUFFER, format, width, height);
	glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

void opengl_open(const char *renderer, uint32_t width, uint32_t height)
{
	EGLDisplay display;
	GLuint framebuffer;

	setenv("LIBGL_ALWAYS_SOFTWARE", "true", true);
	setenv("GALLIUM_DRIVER", renderer, true);
	setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
	display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
	if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
	    !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
			    eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL)) ||
	    !strstr((const char *)glGetString(GL_RENDERER) ?: "", renderer))
		errx(EXIT_FAILURE, "Mesa has no renderer '%s'", renderer);

	glGenFramebuffers(1, &framebuffer);
	glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
	attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, width, height);
	attach(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, width, height);
	glDisable(GL_DITHER);
	glEnable(GL_SCISSOR_TEST);
	opengl_check();
}

GLuint opengl_program(const char *vertex, const char *geometry, const char *fragment)
{
	static const GLenum types[] = { GL_VERTEX_SHADER, GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER };
	const char *const sources[3] = { vertex, geometry, fragment };
	GLuint program = glCreateProgram();
	char log[1000];
	GLint good;

	for (int i = 0; i < 3; i++) {
		GLuint shader;

		if (!sources[i])
			continue;
		shader = glCreateShader(types[i]);
		glShaderSource(shader, 2, (const char *[]){ "#version 330\n", sources[i] }, NULL);
		glCompileShader(shader);
		glGetShaderiv(shader, GL_COMPILE_STATUS, &good);
		glGetShaderInfoLog(shader, sizeof(log), NULL, log);
		if (!good)
			errx(EXIT_FAILURE, "%s", log);
		glAttachShader(program, shader);
	}
	glLinkProgram(program);
	glGetProgramiv(program, GL_LINK_STATUS, &good);
	glGetProgramInfoLog(program, sizeof(log), NULL, log);
	if (!good)
		errx(EXIT_FAILURE, "%s", log);
	glUseProgram(program);
	return program;
}

void opengl_texture(const struct draw_texture *texture)
{
	static const GLint wraps[] = {
		GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRROR_CLAMP_TO_EDGE,
		[LGPU_WRAP_BORDER] = GL_CLAMP_TO_BORDER,
	};
	static const GLint filters[][2] = {
		{ GL_NEAREST, GL_LINEAR },
		{ GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST },
		{ GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR },
	};
	uint32_t *texels = calloc(texture->width * texture->height, sizeof(*texels));

	if (!texels)
		errx(EXIT_FAILURE, "out of memory");
	for (uint32_t level = 0; level < texture->levels; level++) {
		uint32_t width = texture->width >> level ?: 1,
			 height = texture->height >> level ?: 1;

		for (uint32_t i = 0; i < width * height; i++)
			texels[i] = texture->texel(level, i % width, i / width);
		glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, width, height, 0, GL_RGBA,
			     GL_UNSIGNED_BYTE, texels);
	}
	free(texels);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, texture->levels - 1);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[texture->wrap[0]]);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[texture->wrap[1]]);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filters[0][texture->linear]);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
			filters[texture->mip][texture->linear]);
}

static void enable(GLenum capability, bool on)
{
	(on ? glEnable : glDisable)(capability);
}

static void set_raster(const struct draw *draw)
{
	static const GLenum fills[] = { GL_FILL, GL_LINE, GL_POINT };
	bool front = draw->raster & LGPU_RASTER_CULL_FRONT,
	     back = draw->raster & LGPU_RASTER_CULL_BACK;

	/* OpenGL draws row 0 at the bottom, which mirrors the winding and the sprites. */
	glFrontFace(draw->raster & LGPU_RASTER_CLOCKWISE_FRONT ? GL_CCW : GL_CW);
	glPointParameteri(GL_POINT_SPRITE_COORD_ORIGIN,
			  draw->raster & LGPU_RASTER_SPRITE_TOP_LEFT ? GL_LOWER_LEFT :
									GL_UPPER_LEFT);
	enable(GL_CULL_FACE, front || back);
	glCullFace(!front ? GL_BACK : back ? GL_FRONT_AND_BACK : GL_FRONT);
	glPolygonMode(GL_FRONT, fills[GET(RASTER_FRONT_FILL, draw->raster)]);
	glPolygonMode(GL_BACK, fills[GET(RASTER_BACK_FILL, draw->raster)]);
	glProvokingVertex(draw->raster & LGPU_RASTER_FIRST_PROVOKES ? GL_FIRST_VERTEX_CONVENTION :
								       GL_LAST_VERTEX_CONVENTION);
	enable(GL_POINT_SPRITE, true);
	enable(GL_PROGRAM_POINT_SIZE,
	       draw->program->state[LGPU_GFX_VERTEX] & LGPU_VERTEX_POINT_SIZE);
	glPointSize(draw->point_size);
	glLineWidth(draw->line_width);
	enable(GL_POLYGON_OFFSET_FILL, draw->raster & LGPU_RASTER_OFFSET(LGPU_FILL_SOLID));
	glPolygonOffset(draw->offset_slope, draw->offset_units / 2);
	for (unsigned int i = 0; i < LGPU_GFX_DISTANCES; i++)
		enable(GL_CLIP_DISTANCE0 + i, draw->clip >> i & 1);
}

/* The codes of the compares are in OpenGL's order. */
static void set_depth(const struct draw *draw)
{
	static const GLenum ops[] = {
		GL_KEEP, GL_ZERO,      GL_REPLACE,   GL_INCR,
		GL_DECR, GL_INCR_WRAP, GL_DECR_WRAP, GL_INVERT,
	};

	glDepthRange(draw->depth_range[0], draw->depth_range[1]);
	enable(GL_DEPTH_CLAMP, draw->depth & LGPU_DEPTH_CLAMP_NEAR);
	enable(GL_DEPTH_TEST, draw->depth & LGPU_DEPTH_TEST);
	glDepthMask(GET(DEPTH_WRITE, draw->depth));
	glDepthFunc(GL_NEVER + GET(DEPTH_COMPARE, draw->depth));
	enable(GL_STENCIL_TEST, draw->stencil[0] & LGPU_STENCIL_ENABLE);
	for (int back = 0; back < 2; back++) {
		GLenum face = back ? GL_BACK : GL_FRONT;
		uint32_t word = draw->stencil[back];

		glStencilFuncSeparate(face, GL_NEVER + GET(STENCIL_COMPARE, word),
				      GET(DEPTH_REFERENCE(back), draw->depth),
				      GET(STENCIL_READ_MASK, word));
		glStencilOpSeparate(face, ops[GET(STENCIL_ON_FAIL, word)],
				    ops[GET(STENCIL_ON_DEPTH_FAIL, word)],
				    ops[GET(STENCIL_ON_PASS, word)]);
		glStencilMaskSeparate(face, GET(STENCIL_WRITE_MASK, word));
	}
}

static void set_blend(const struct draw *draw)
{
	static const GLenum equations[] = {
		GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX,
	}, factors[] = {
		GL_ZERO, GL_ONE, GL_SRC_COLOR, GL_SRC_ALPHA, GL_DST_ALPHA, GL_DST_COLOR,
		GL_SRC_ALPHA_SATURATE, GL_CONSTANT_COLOR, GL_CONSTANT_ALPHA,
		[LGPU_FACTOR_ZERO] = GL_ZERO, GL_ONE_MINUS_SRC_COLOR, GL_ONE_MINUS_SRC_ALPHA,
		GL_ONE_MINUS_DST_ALPHA, GL_ONE_MINUS_DST_COLOR, GL_ZERO,
		GL_ONE_MINUS_CONSTANT_COLOR, GL_ONE_MINUS_CONSTANT_ALPHA,
	}, logic_ops[] = {
		GL_CLEAR, GL_NOR, GL_AND_INVERTED, GL_COPY_INVERTED, GL_AND_REVERSE, GL_INVERT,
		GL_XOR, GL_NAND, GL_AND, GL_EQUIV, GL_NOOP, GL_OR_INVERTED, GL_COPY, GL_OR_REVERSE,
		GL_OR, GL_SET,
	};
	uint32_t color = LGPU_FIELD_GET(LGPU_BLEND_COLOR, draw->blend);
	uint32_t alpha = LGPU_FIELD_GET(LGPU_BLEND_ALPHA, draw->blend);
	uint32_t mask = LGPU_FIELD_GET(LGPU_BLEND_WRITE, draw->blend);
	const float *constant = draw->blend_constant;

	enable(GL_BLEND, draw->blend & LGPU_BLEND_ENABLE);
	glBlendEquationSeparate(equations[color & LGPU_BLEND_EQUATION],
				equations[alpha & LGPU_BLEND_EQUATION]);
	glBlendFuncSeparate(factors[LGPU_FIELD_GET(LGPU_BLEND_SOURCE, color)],
			    factors[LGPU_FIELD_GET(LGPU_BLEND_DESTINATION, color)],
			    factors[LGPU_FIELD_GET(LGPU_BLEND_SOURCE, alpha)],
			    factors[LGPU_FIELD_GET(LGPU_BLEND_DESTINATION, alpha)]);
	glBlendColor(constant[0], constant[1], constant[2], constant[3]);
	glColorMask(mask & 1, mask >> 1 & 1, mask >> 2 & 1, mask >> 3);
	enable(GL_COLOR_LOGIC_OP, draw->merge & LGPU_MERGE_LOGIC_ENABLE);
	glLogicOp(logic_ops[LGPU_FIELD_GET(LGPU_MERGE_LOGIC_OP, draw->merge)]);
}

void opengl_state(const struct draw *draw)
{
	glViewport(draw->viewport.start[0], draw->viewport.start[1], draw->viewport.size[0],
		   draw->viewport.size[1]);
	glScissor(draw->scissor.start[0], draw->scissor.start[1], draw->scissor.size[0],
		  draw->scissor.size[1]);
	enable(GL_PRIMITIVE_RESTART, draw->restart);
	glPrimitiveRestartIndex((1ULL << 8 * draw->index_bytes) - 1);
	set_raster(draw);
	set_depth(draw);
	set_blend(draw);
}
