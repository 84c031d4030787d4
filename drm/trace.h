/* SPDX-License-Identifier: GPL-2.0-or-later */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM loonggpu

#if !defined(LOONGGPU_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define LOONGGPU_TRACE_H

#include <linux/tracepoint.h>

#include "client.h"
#include "hw/ih.h"
#include "recovery.h"
#include "submit/ctx.h"
#include "submit/job.h"
#include "submit/ring.h"

/* A job is known by its fence, as in the scheduler's events. */
DECLARE_EVENT_CLASS(loonggpu_job,
		    TP_PROTO(struct loonggpu_job *job),
		    TP_ARGS(job),
		    TP_STRUCT__entry(__field(int, minor)
				     __string(engine, job->ring->name)
				     __field(u64, client)
				     __field(u64, context)
				     __field(u64, seqno)
				     __field(unsigned int, vmid)
				     __field(unsigned int, ibs)
				     __field(int, error)),
		    TP_fast_assign(__entry->minor = job->ring->ldev->drm.primary->index;
				   __assign_str(engine);
				   __entry->client = job->ctx ? job->ctx->client->id : 0;
				   __entry->context = job->base.s_fence->finished.context;
				   __entry->seqno = job->base.s_fence->finished.seqno;
				   __entry->vmid = job->vmid;
				   __entry->ibs = job->num_ibs;
				   __entry->error = job->error;),
		    TP_printk("dev=%d engine=%s client=%llu fence=%llu:%llu vmid=%u ibs=%u error=%d",
			      __entry->minor, __get_str(engine), __entry->client, __entry->context,
			      __entry->seqno, __entry->vmid, __entry->ibs, __entry->error));

DEFINE_EVENT(loonggpu_job, loonggpu_job_submit, TP_PROTO(struct loonggpu_job *job), TP_ARGS(job));
DEFINE_EVENT(loonggpu_job, loonggpu_job_start, TP_PROTO(struct loonggpu_job *job), TP_ARGS(job));
DEFINE_EVENT(loonggpu_job, loonggpu_job_done, TP_PROTO(struct loonggpu_job *job), TP_ARGS(job));

TRACE_EVENT(loonggpu_interrupt,
	    TP_PROTO(struct loonggpu_device *ldev, const u32 *vector),
	    TP_ARGS(ldev, vector),
	    TP_STRUCT__entry(__field(int, minor)
			     __array(u32, vector, LGPU_IH_VECTOR_DWORDS)),
	    TP_fast_assign(__entry->minor = ldev->drm.primary->index;
			   memcpy(__entry->vector, vector, sizeof(__entry->vector));),
	    TP_printk("dev=%d vector=%08x %08x %08x %08x", __entry->minor, __entry->vector[0],
		      __entry->vector[1], __entry->vector[2], __entry->vector[3]));

TRACE_DEFINE_ENUM(LOONGGPU_GPU_STOPPED);
TRACE_DEFINE_ENUM(LOONGGPU_GPU_STARTING);
TRACE_DEFINE_ENUM(LOONGGPU_GPU_RUNNING);
TRACE_DEFINE_ENUM(LOONGGPU_GPU_LOST);

#define show_gpu_state(state) \
	__print_symbolic(state, { LOONGGPU_GPU_STOPPED, "stopped" }, \
			 { LOONGGPU_GPU_STARTING, "starting" }, \
			 { LOONGGPU_GPU_RUNNING, "running" }, { LOONGGPU_GPU_LOST, "lost" })

TRACE_EVENT(loonggpu_gpu_state,
	    TP_PROTO(struct loonggpu_device *ldev, enum loonggpu_gpu_state state, u32 resets),
	    TP_ARGS(ldev, state, resets),
	    TP_STRUCT__entry(__field(int, minor)
			     __field(int, state)
			     __field(u32, resets)),
	    TP_fast_assign(__entry->minor = ldev->drm.primary->index;
			   __entry->state = state;
			   __entry->resets = resets;),
	    TP_printk("dev=%d state=%s resets=%u", __entry->minor, show_gpu_state(__entry->state),
		      __entry->resets));

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
