/* SPDX-License-Identifier: MIT */
/* A program that is linked again keeps nothing of its last link, in memory or in the disk cache. */
#include "tests.h"

#define GREEN 0xff00ff00
#define BLUE  0xffff0000

struct relink {
   /* The second link's only shader, or NULL for none. */
   const char *fragment_shader;
   uint32_t color;
};

static void
link_program(GLuint program)
{
   GLint linked;

   glLinkProgram(program);
   glGetProgramiv(program, GL_LINK_STATUS, &linked);
   g_assert_true(linked);
}

/* It is in use meanwhile, so a stale pointer to its vertex stage finds the same bytes on each run. */
static GLuint
relinked_program(const struct relink *relink)
{
   GLuint program = glCreateProgram(), shader;

   attach_shader(program, GL_VERTEX_SHADER, "void main() { gl_Position = vec4(0.0); }");
   link_program(program);
   glUseProgram(program);
   glGetAttachedShaders(program, 1, NULL, &shader);
   glDetachShader(program, shader);
   if (relink->fragment_shader)
      attach_shader(program, GL_FRAGMENT_SHADER, relink->fragment_shader);
   link_program(program);
   return program;
}

static void
check_draws(GLuint program, uint32_t color)
{
   uint32_t colors[PIXELS];

   glUseProgram(program);
   glClear(GL_COLOR_BUFFER_BIT);
   glColor3f(0, 1, 0);
   draw_rectangle(0, 0, SIDE, SIDE, 0);
   read_colors(colors);
   for (int i = 0; i < PIXELS; i++)
      g_assert_cmphex(colors[i], ==, color);
}

static GLuint
copy_through_binary(GLuint program)
{
   GLuint copy = glCreateProgram();
   GLenum format;
   GLint size;

   glGetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &size);
   g_autofree void *binary = g_malloc(size);
   EXTENSION(glGetProgramBinary)(program, size, NULL, &format, binary);
   EXTENSION(glProgramBinary)(copy, format, binary, size);
   return copy;
}

static void
relink_and_draw(const struct relink *relink)
{
   canvas c = canvas_open();
   GLuint program = relinked_program(relink);

   check_draws(program, relink->color);
   if (relink->fragment_shader)
      check_draws(copy_through_binary(program), relink->color);
   canvas_close(&c);
   /* This waits for the thread that writes the cache. */
   eglTerminate(c.display);
}

static void
remove_folder(void *path)
{
   char *command[] = {"rm", "-r", path, NULL};

   g_assert_true(g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
   g_free(path);
}

static void
test_relink(const void *relink)
{
   if (g_test_subprocess()) {
      relink_and_draw(relink);
      return;
   }

   g_auto(GStrv) variables = g_get_environ();
   char *cache = g_dir_make_tmp(NULL, NULL);

   g_assert_nonnull(cache);
   g_test_queue_destroy(remove_folder, cache);
   variables = g_environ_setenv(variables, "MESA_SHADER_CACHE_DIR", cache, true);
   variables = g_environ_setenv(variables, "MESA_GLSL", "cache_info", true);
   g_test_trap_subprocess_with_envp(NULL, (const char *const *)variables, 0, 0);
   g_test_trap_assert_passed();
   g_test_trap_assert_stderr("*putting program metadata in cache*");
   g_test_trap_subprocess_with_envp(NULL, (const char *const *)variables, 0, 0);
   g_test_trap_assert_passed();
   g_test_trap_assert_stderr_unmatched("*putting program metadata in cache*");
}

void
add_program_tests(void)
{
   static const struct relink empty = {NULL, GREEN};
   static const struct relink fragment = {"void main() { gl_FragColor = vec4(0, 0, 1, 1); }", BLUE};

   g_test_add_data_func("/programs/relink-to-no-shader", &empty, test_relink);
   g_test_add_data_func("/programs/relink-to-fragment-shader", &fragment, test_relink);
}
