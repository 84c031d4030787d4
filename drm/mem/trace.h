/* SPDX-License-Identifier: GPL-2.0-or-later */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM loonggpu

#if !defined(LOONGGPU_MEM_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define LOONGGPU_MEM_TRACE_H

#include <linux/tracepoint.h>

#include <drm/drm_file.h>

#include "mem/bo.h"

#define show_heap(type) \
	__print_symbolic(type, { TTM_PL_SYSTEM, "cpu" }, { TTM_PL_TT, "gtt" }, \
			 { TTM_PL_VRAM, "vram" })

TRACE_EVENT(loonggpu_move,
	    TP_PROTO(struct loonggpu_bo *bo, u32 from, u32 to, bool evict),
	    TP_ARGS(bo, from, to, evict),
	    TP_STRUCT__entry(__field(int, minor)
			     __field(void *, bo)
			     __field(size_t, size)
			     __field(u32, from)
			     __field(u32, to)
			     __field(bool, evict)),
	    TP_fast_assign(__entry->minor = bo->tbo.base.dev->primary->index;
			   __entry->bo = bo;
			   __entry->size = bo->tbo.base.size;
			   __entry->from = from;
			   __entry->to = to;
			   __entry->evict = evict;),
	    TP_printk("dev=%d bo=%p size=%zu from=%s to=%s evict=%d", __entry->minor, __entry->bo,
		      __entry->size, show_heap(__entry->from), show_heap(__entry->to),
		      __entry->evict));

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH mem
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
