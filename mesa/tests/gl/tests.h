/* SPDX-License-Identifier: MIT */
#ifndef GL_TESTS_H
#define GL_TESTS_H

#define EGL_EGLEXT_PROTOTYPES
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define SIDE   16
#define PIXELS (SIDE * SIDE)

/* An extension's function, which no library exports. */
#define EXTENSION(name) ((__typeof__(&(name)))eglGetProcAddress(#name))

/* A context that hears of resets. It draws to SIDE x SIDE colours, depths and stencil values. */
typedef struct {
   EGLDisplay display;
   EGLContext context;
   GLuint colors;
} canvas;

extern const EGLint canvas_attributes[];

canvas canvas_open(void);
void canvas_make_current(const canvas *c);
void canvas_close(canvas *c);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(canvas, canvas_close)

/* It is left bound, with nearest filters. Texels are RGBA bytes. */
GLuint make_texture(int width, int height, const uint32_t *texels);
void attach_shader(GLuint program, GLenum stage, const char *source);
/* In pixels, and at a window depth. Texture coordinates go from 0 to 1. */
void draw_rectangle(int x, int y, int width, int height, float depth);
/* Between glBegin(GL_QUADS) and glEnd(). */
void add_covering_quad(float depth);
void read_colors(uint32_t colors[PIXELS]);

void add_stencil_tests(void);
void add_batch_tests(void);
void add_blending_tests(void);
void add_edge_tests(void);
void add_shape_tests(void);
void add_geometry_tests(void);
void add_texture_tests(void);
void add_program_tests(void);
void add_sharing_tests(void);
void add_reset_tests(void);

#endif
