// SPDX-License-Identifier: MIT
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files.h"

char *read_stream(FILE *file, size_t limit, size_t *size)
{
	size_t room = 0;
	char *data = NULL;

	*size = 0;
	while (*size == room && room <= limit) {
		char *larger;

		room = room * 2 + 65536 > limit ? limit + 1 : room * 2 + 65536;
		larger = realloc(data, room + 1);
		if (!larger) {
			free(data);
			return NULL;
		}
		data = larger;
		*size += fread(data + *size, 1, room - *size, file);
		data[*size] = '\0';
		if (ferror(file) || feof(file))
			break;
	}
	return data;
}

void *read_file(const char *path, size_t limit, size_t *size)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "rb") : stdin;
	struct stat status;
	char *data = NULL;
	bool ok = false;

	if (!file) {
		warn("cannot read %s", path);
		return NULL;
	}
	*size = !fstat(fileno(file), &status) && S_ISREG(status.st_mode) ? status.st_size : 0;
	if (*size <= limit)
		data = read_stream(file, limit, size);

	if (*size > limit)
		warnx("%s is larger than the limit of %zu MiB", path, limit >> 20);
	else if (!data || ferror(file))
		warn("cannot read %s", path);
	else
		ok = true;
	if (file != stdin)
		fclose(file);
	if (ok)
		return data;
	free(data);
	return NULL;
}

/* @data may be a GPU mapping, whose pages cannot be pinned, as 9p and O_DIRECT want to. */
static ssize_t write_copy(int fd, const char *data, size_t size)
{
	static char copy[1 << 20];

	if (size > sizeof(copy))
		size = sizeof(copy);
	return write(fd, memcpy(copy, data, size), size);
}

static bool write_and_close(int fd, const char *data, size_t size)
{
	if (fd < 0)
		return false;
	while (size) {
		ssize_t written = write_copy(fd, data, size);

		if (written < 0) {
			int error = errno;

			close(fd);
			errno = error;
			return false;
		}
		data += written;
		size -= written;
	}
	return !close(fd);
}

static bool replace_file(const char *path, mode_t mode, const void *data, size_t size)
{
	char *temporary;
	bool ok;
	int fd;

	if (asprintf(&temporary, "%s.XXXXXX", path) < 0)
		return false;
	fd = mkstemp(temporary);
	if (fd >= 0)
		fchmod(fd, mode);	/* not every file system can */
	ok = write_and_close(fd, data, size) && !rename(temporary, path);
	if (!ok && fd >= 0) {
		int error = errno;

		unlink(temporary);
		errno = error;
	}
	free(temporary);
	return ok;
}

bool write_file(const char *path, const void *data, size_t size)
{
	mode_t mask = umask(0);
	struct stat status;
	bool ok;

	umask(mask);
	if (!strcmp(path, "-"))
		ok = !fflush(stdout) && write_and_close(dup(STDOUT_FILENO), data, size);
	else if (lstat(path, &status))
		ok = replace_file(path, 0666 & ~mask, data, size);
	else if (S_ISREG(status.st_mode))
		ok = !access(path, W_OK) && replace_file(path, status.st_mode & 0777, data, size);
	else
		ok = write_and_close(open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666), data, size);
	if (!ok)
		warn("cannot write %s", path);
	return ok;
}

bool same_file(const char *a, const char *b)
{
	struct stat first, second;

	return !stat(a, &first) && !stat(b, &second) && S_ISREG(first.st_mode) &&
	       first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
