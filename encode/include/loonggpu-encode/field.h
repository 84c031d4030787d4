/* SPDX-License-Identifier: MIT */
/*
 * Fields in these headers are plain masks. The kernel applies them with
 * FIELD_PREP() and FIELD_GET(); everyone else with the two macros below, which
 * are constant expressions when their arguments are.
 */
#ifndef LOONGGPU_ENCODE_FIELD_H
#define LOONGGPU_ENCODE_FIELD_H

#define LGPU_FIELD_UNIT(mask)		((mask) & -(mask))
#define LGPU_FIELD_MAX(mask)		((mask) / LGPU_FIELD_UNIT(mask))
#define LGPU_FIELD_PREP(mask, value)	(((value) * LGPU_FIELD_UNIT(mask)) & (mask))
#define LGPU_FIELD_GET(mask, word)	(((word) & (mask)) / LGPU_FIELD_UNIT(mask))

#endif
