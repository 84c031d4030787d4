/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One of Mesa's software renderers, set up from the draw builder's descriptions. */
#ifndef EMULATOR_OPENGL_H
#define EMULATOR_OPENGL_H

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

#include "draw.h"

/*
 * Makes a compatibility context of "softpipe" or "llvmpipe" current, with a target
 * of RGBA8 and D24S8. Once in a process. All these exit on failure.
 */
void opengl_open(const char *renderer, uint32_t width, uint32_t height);
/* Links GLSL 3.30 and uses it. @geometry may be NULL. */
GLuint opengl_program(const char *vertex, const char *geometry, const char *fragment);
void opengl_texture(const struct draw_texture *texture);
/* Sets all fixed-function state as @draw has it. */
void opengl_state(const struct draw *draw);
void opengl_check(void);

#endif
