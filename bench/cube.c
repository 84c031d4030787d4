// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * usage: cube softpipe|llvmpipe
 *
 * A frame of loonggpu-cube, with its clears, on the model and on one of Mesa's renderers.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "cube.h"
#include "graphics.h"
#include "opengl.h"

#define WIDTH	1024
#define HEIGHT	768
#define POSES	6
#define ROUNDS	5

static const char vertex_glsl[] =
	"layout(location = 0) in vec4 position; layout(location = 1) in vec4 normal;\n"
	"layout(location = 2) in vec2 texel; uniform vec4 pose[5]; out vec3 varied;\n"
	"void main() { gl_Position = position * mat4(pose[0], pose[1], pose[2], pose[3]);\n"
	"varied = vec3(texel, dot(normal, pose[4])); }";
static const char fragment_glsl[] =
	"in vec3 varied; uniform sampler2D image; out vec4 color;\n"
	"void main() { color = texture(image, varied.xy); color.rgb *= varied.z; }";

static struct client client;
static struct cube cube;
static struct draw_surface background, far_depth;
static GLint pose_uniform;

static void set_up_model(void)
{
	struct draw_surface target, depth;

	client = client_open(16 << 20);
	target = new_surface(&client, WIDTH, HEIGHT, LGPU_SURFACE_RGBA, 0);
	depth = new_surface(&client, WIDTH, HEIGHT, LGPU_SURFACE_D24S8, 0);
	background = new_surface(&client, 1, 1, LGPU_SURFACE_RGBA, CUBE_BACKGROUND);
	far_depth = new_surface(&client, 1, 1, LGPU_SURFACE_RGBA, CUBE_FAR_DEPTH);
	cube_init(&cube, &client.arena, &target, &depth);
}

static void set_up_mesa(const char *renderer)
{
	static struct cube_vertex vertices[CUBE_VERTICES];
	const float *attributes[] = { vertices->position, vertices->normal, vertices->texel };

	opengl_open(renderer, WIDTH, HEIGHT);
	pose_uniform =
		glGetUniformLocation(opengl_program(vertex_glsl, NULL, fragment_glsl), "pose");
	opengl_state(&cube.draw);
	opengl_texture(&cube_texture);
	cube_vertices(vertices);
	for (GLuint i = 0; i < 3; i++) {
		glEnableVertexAttribArray(i);
		glVertexAttribPointer(i, i < 2 ? 3 : 2, GL_FLOAT, GL_FALSE, sizeof(*vertices),
				      attributes[i]);
	}
	glClearColor((CUBE_BACKGROUND & 0xff) / 255.0f, (CUBE_BACKGROUND >> 8 & 0xff) / 255.0f,
		     (CUBE_BACKGROUND >> 16 & 0xff) / 255.0f, 1);
}

static void model_frame(void)
{
	uint32_t record[DRAW_DWORDS];

	blit(&client, &cube.draw.target, &background);
	blit(&client, &cube.draw.depth_surface, &far_depth);
	draw_record(&cube.draw, record);
	client_run(&client, LGM_PIPE_GFX, record, DRAW_DWORDS);
}

static void mesa_frame(void)
{
	glUniform4fv(pose_uniform, 5, (const float *)cube.pose);
	glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
	glDrawArrays(GL_QUADS, 0, CUBE_VERTICES);
	glFinish();
}

static void expect_same_picture(void)
{
	const uint8_t *ours = draw_memory(&client.arena, cube.draw.target.address);
	static uint8_t theirs[WIDTH * HEIGHT * 4];
	size_t difference = 0;

	glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, theirs);
	opengl_check();
	for (size_t i = 0; i < sizeof(theirs); i++)
		difference += abs(ours[i] - theirs[i]);
	if (difference > sizeof(theirs) / 4)
		errx(EXIT_FAILURE, "the two pictures differ");
}

int main(int argc, char **argv)
{
	double model = 0, mesa = 0;

	if (argc != 2)
		errx(EXIT_FAILURE, "usage: cube softpipe|llvmpipe");
	set_up_model();
	set_up_mesa(argv[1]);
	for (int pose = 0; pose < POSES; pose++) {
		double least[2] = { INFINITY, INFINITY };

		*cube.pose = cube_pose(1.3f * (float)pose, WIDTH, HEIGHT);
		for (int round = 0; round < ROUNDS; round++) {
			time_least(&least[0], model_frame());
			time_least(&least[1], mesa_frame());
		}
		expect_same_picture();
		model += least[0] / POSES;
		mesa += least[1] / POSES;
	}
	printf("3d-cube-%s\tms\t%.3f\t%s\t%.3f\n", argv[1], model, argv[1], mesa);
	return EXIT_SUCCESS;
}
