/* SPDX-License-Identifier: MIT */
/*
 * usage: opengl-tests [GLIB-TEST-OPTION...]
 *
 * Tests what is particular to this driver, and piglit leaves out.
 */
#include "tests.h"

const EGLint canvas_attributes[] = {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                                    EGL_LOSE_CONTEXT_ON_RESET, EGL_NONE};

GLuint
make_texture(int width, int height, const uint32_t *texels)
{
   GLuint texture;

   glGenTextures(1, &texture);
   glBindTexture(GL_TEXTURE_2D, texture);
   glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
   glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
   glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
   return texture;
}

void
attach_shader(GLuint program, GLenum stage, const char *source)
{
   GLuint shader = glCreateShader(stage);

   glShaderSource(shader, 1, &source, NULL);
   glCompileShader(shader);
   glAttachShader(program, shader);
}

void
canvas_make_current(const canvas *c)
{
   g_assert_true(eglMakeCurrent(c->display, EGL_NO_SURFACE, EGL_NO_SURFACE, c->context));
}

canvas
canvas_open(void)
{
   canvas c = {.display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL)};
   GLuint framebuffer, depths;

   g_assert_true(eglInitialize(c.display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
   c.context = eglCreateContext(c.display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, canvas_attributes);
   g_assert_nonnull(c.context);
   canvas_make_current(&c);
   g_assert_true(g_str_has_prefix((const char *)glGetString(GL_RENDERER), "LoongGPU"));

   c.colors = make_texture(SIDE, SIDE, NULL);
   glGenRenderbuffers(1, &depths);
   glBindRenderbuffer(GL_RENDERBUFFER, depths);
   glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, SIDE, SIDE);
   glGenFramebuffers(1, &framebuffer);
   glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
   glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, c.colors, 0);
   glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, depths);
   g_assert_cmphex(glCheckFramebufferStatus(GL_FRAMEBUFFER), ==, GL_FRAMEBUFFER_COMPLETE);

   glViewport(0, 0, SIDE, SIDE);
   glOrtho(0, SIDE, 0, SIDE, 0, -1);
   glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
   return c;
}

void
canvas_close(canvas *c)
{
   eglMakeCurrent(c->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
   eglDestroyContext(c->display, c->context);
}

void
draw_rectangle(int x, int y, int width, int height, float depth)
{
   glBegin(GL_TRIANGLE_STRIP);
   for (int corner = 0; corner < 4; corner++) {
      int right = corner % 2, top = corner / 2;

      glTexCoord2i(right, top);
      glVertex3f(x + right * width, y + top * height, depth);
   }
   glEnd();
}

void
add_covering_quad(float depth)
{
   glVertex3f(0, 0, depth);
   glVertex3f(SIDE, 0, depth);
   glVertex3f(SIDE, SIDE, depth);
   glVertex3f(0, SIDE, depth);
}

void
read_colors(uint32_t colors[PIXELS])
{
   glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, colors);
   g_assert_cmphex(glGetError(), ==, GL_NO_ERROR);
}

int
main(int argc, char **argv)
{
   g_test_init(&argc, &argv, NULL);
   add_stencil_tests();
   add_batch_tests();
   add_blending_tests();
   add_edge_tests();
   add_shape_tests();
   add_geometry_tests();
   add_texture_tests();
   add_program_tests();
   add_sharing_tests();
   add_reset_tests();
   return g_test_run();
}
