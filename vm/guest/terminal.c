// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * guest-terminal LINK ROWS COLUMNS COMMAND...
 *
 * Runs COMMAND on a new terminal, which LINK names, and ends with its status. Standard input
 * is typed to it. A virtio console would do, but drops output whenever the host falls behind.
 */
#include <err.h>
#include <poll.h>
#include <pty.h>
#include <stdlib.h>
#include <sys/pidfd.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utmp.h>

#define FAILED 125
/* More than a terminal holds: what comes after that is from programs left running. */
#define LAST_BYTES (256L * 1024)
#define RETRY_MICROSECONDS 100000

static ssize_t copy(int from, int to)
{
	char buffer[4096];
	ssize_t size = read(from, buffer, sizeof(buffer));

	for (ssize_t done = 0, step; done < size; done += step) {
		step = write(to, buffer + done, size - done);
		if (step < 0)
			err(FAILED, "write");
	}
	return size;
}

static pid_t must_fork(void)
{
	pid_t child = fork();

	if (child < 0)
		err(FAILED, "fork");
	return child;
}

static void type_for_ever(int master)
{
	close(STDOUT_FILENO);
	close(STDERR_FILENO);
	/* A port seems closed for a moment after a suspend. */
	for (;;)
		if (copy(STDIN_FILENO, master) <= 0)
			usleep(RETRY_MICROSECONDS);
}

static void show_until_exit(int master, pid_t command)
{
	struct pollfd watched[] = {
		{ .fd = master, .events = POLLIN },
		{ .fd = pidfd_open(command, 0), .events = POLLIN },
	};

	if (watched[1].fd < 0)
		err(FAILED, "pidfd_open");
	while (poll(watched, 2, -1) < 0 || !watched[1].revents)
		if (watched[0].revents)
			copy(master, STDOUT_FILENO);

	for (ssize_t left = LAST_BYTES, size = 1; size > 0 && left > 0; left -= size)
		size = poll(watched, 1, 0) > 0 ? copy(master, STDOUT_FILENO) : 0;
}

int main(int argc, char **argv)
{
	struct winsize size = { 0 };
	int master, slave, status;
	pid_t command;

	if (argc < 5)
		errx(FAILED, "usage: guest-terminal LINK ROWS COLUMNS COMMAND...");
	size.ws_row = strtoul(argv[2], NULL, 10);
	size.ws_col = strtoul(argv[3], NULL, 10);
	/* The slave stays open here, so that the master never reports a hang-up. */
	if (openpty(&master, &slave, NULL, NULL, &size) || symlink(ttyname(slave), argv[1]))
		err(FAILED, "cannot make a terminal");

	command = must_fork();
	if (!command) {
		close(master);
		if (!login_tty(slave))
			execvp(argv[4], argv + 4);
		err(FAILED, "%s", argv[4]);
	}
	if (!must_fork())
		type_for_ever(master);

	show_until_exit(master, command);
	if (waitpid(command, &status, 0) < 0)
		err(FAILED, "waitpid");
	return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
