/* SPDX-License-Identifier: MIT */
/* The driver's trace events, in a trace buffer that lasts as long as the subtest. */
#ifndef IGT_TRACE_H
#define IGT_TRACE_H

/* Skips if the kernel cannot be traced. */
void igt_trace_start(void);
/* The events so far, as allocated text. */
char *igt_trace_read(void);

#endif
