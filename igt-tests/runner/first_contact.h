/* SPDX-License-Identifier: MIT */
#ifndef FIRST_CONTACT_H
#define FIRST_CONTACT_H

#include "run.h"

/* Tries a board step by step, writes a report to @path, and returns the exit status. */
int first_contact(struct run *run, const char *path);

#endif
