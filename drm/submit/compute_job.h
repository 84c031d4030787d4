/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef LOONGGPU_COMPUTE_JOB_H
#define LOONGGPU_COMPUTE_JOB_H

struct loonggpu_block;
struct loonggpu_device;
struct loonggpu_ib;
struct loonggpu_job;

int loonggpu_compute_jobs_init(struct loonggpu_device *ldev);
struct loonggpu_block *loonggpu_compute_job_load(struct loonggpu_job *job,
						 const struct loonggpu_ib *ibs);

#endif
