// SPDX-License-Identifier: GPL-2.0-or-later
/* The order in which the GPU's blocks are set up, started and stopped. */

#include <linux/bitfield.h>
#include <linux/error-injection.h>
#include <linux/pci.h>

#include <drm/drm_print.h>

#include "coredump.h"
#include "cp.h"
#include "gpu.h"
#include "hw/chipcfg.h"
#include "hw/mailbox.h"
#include "hw/pci.h"
#include "irq.h"
#include "mem/mmu.h"
#include "params.h"
#include "power.h"
#include "recovery.h"
#include "submit/compute.h"
#include "submit/compute_job.h"
#include "submit/cpipe.h"
#include "submit/ring.h"
#include "submit/vmid.h"
#include "submit/xdma.h"

#define OPTIONAL_RINGS	2

/* A card's firmware expects its debug port and its UART to be connected. */
static void route_pins(struct loonggpu_device *ldev)
{
	void __iomem *sc = ldev->bar + LGPU_LG210_SC_OFFSET;

	writel(readl(sc + LGPU_SC_MISC) | LGPU_SC_MISC_JTAG_TO_CP, sc + LGPU_SC_MISC);
	writel(u32_replace_bits(readl(sc + LGPU_SC_PIN_MUX), LGPU_SC_PIN_MUX_UART_ON,
				LGPU_SC_PIN_MUX_UART), sc + LGPU_SC_PIN_MUX);
}

/*
 * Older firmware may not run the blit or the compute ring. One that fails at
 * probe is left out, and -EAGAIN has the GPU started again without it.
 */
static int check_ring(struct loonggpu_ring *ring, int ret)
{
	struct loonggpu_device *ldev = ring->ldev;

	if (!ret || ldev->accel || ring->engine != LOONGGPU_ENGINE_BLIT)
		return ret;
	drm_notice(&ldev->drm, "going on without the blit engine\n");
	ldev->rings[ring->engine] = NULL;
	return -EAGAIN;
}

static int check_cpipe(struct loonggpu_device *ldev, int ret)
{
	if (!ret || ldev->accel)
		return ret;
	drm_notice(&ldev->drm, "going on without the compute engine\n");
	ldev->cpipe = NULL;
	ldev->compute = NULL;
	ldev->cores = NULL;
	ldev->rings[LOONGGPU_ENGINE_COMPUTE] = NULL;
	return -EAGAIN;
}

/**
 * loonggpu_gpu_start() - bring the GPU from any state to idle, and test it for life
 * @ldev: the device, with its schedulers stopped or empty
 * @after_reset: rings may still be bound
 *
 * Allocates nothing, since fences wait for a reset.
 *
 * Return: 0, or an error after which the GPU must be stopped.
 */
int loonggpu_gpu_start(struct loonggpu_device *ldev, bool after_reset)
{
	int ret;

	if (ldev->chip->discrete)
		route_pins(ldev);
	loonggpu_vmids_forget(ldev);

	ret = loonggpu_cp_start(ldev) ?: loonggpu_mmu_start(ldev) ?:
	      loonggpu_cpipe_start_doorbells(ldev) ?: loonggpu_mmu_start_compression(ldev) ?:
	      loonggpu_irq_start(ldev);
	if (ret)
		return ret;
	pci_set_master(ldev->gpu);

	loonggpu_for_each_ring(ring, ldev)
		ret = ret ?: check_ring(ring, loonggpu_ring_start(ring, after_reset));
	ret = ret ?: loonggpu_power_start(ldev) ?: check_cpipe(ldev, loonggpu_cpipe_start(ldev)) ?:
	      loonggpu_mmu_report_faults(ldev);

	loonggpu_for_each_ring(ring, ldev)
		ret = ret ?: check_ring(ring, loonggpu_ring_test(ring));
	return ret ?: check_cpipe(ldev, loonggpu_cpipe_test(ldev));
}

/**
 * loonggpu_gpu_stop() - halt the GPU, whatever it is doing
 * @ldev: the device, with its schedulers stopped
 * @reset: an engine may be stuck, so do not count on the firmware's help
 *
 * Afterwards it touches no memory, and the jobs that it had begun are marked.
 */
void loonggpu_gpu_stop(struct loonggpu_device *ldev, bool reset)
{
	/* Twice, because it is not known whether cursors survive what follows. */
	loonggpu_for_each_ring(ring, ldev)
		loonggpu_ring_mark_started(ring);

	if (!reset) {
		loonggpu_cpipe_stop(ldev);
		loonggpu_power_stop(ldev);
		loonggpu_mmu_stop(ldev);
	} else if (ldev->family->has_gpipe_reset) {
		loonggpu_cp_try_command(ldev, LGPU_LG2_CMD_GPIPE_RESET, 0);
	}
	loonggpu_cp_halt(ldev);
	loonggpu_irq_stop(ldev);
	pci_clear_master(ldev->gpu);

	loonggpu_for_each_ring(ring, ldev)
		loonggpu_ring_mark_started(ring);
}

static int init_blocks(struct loonggpu_device *ldev)
{
	int ret;

	ret = loonggpu_coredump_init(ldev) ?: loonggpu_mmu_init(ldev) ?: loonggpu_irq_init(ldev) ?:
	      loonggpu_vmids_init(ldev);
	/* Before the rings, so that these outlast the jobs that the schedulers wait for. */
	if (!ret && ldev->family->has_compute)
		ret = loonggpu_cores_init(ldev) ?: loonggpu_compute_init(ldev);
	for (int engine = 0; !ret && engine < ldev->family->num_engines; engine++)
		ret = loonggpu_ring_init(ldev, engine);
	ret = ret ?: loonggpu_xdma_init(ldev);
	if (!ret && ldev->family->has_compute)
		ret = loonggpu_cpipe_init(ldev) ?: loonggpu_compute_jobs_init(ldev);
	return ret;
}

/**
 * loonggpu_gpu_init() - start the GPU, if there is one and it works
 * @ldev: the device, with buffers available
 *
 * Missing firmware or a GPU that does not respond only leaves
 * &loonggpu_device.accel false, so that the display still works.
 *
 * Return: 0 or a negative errno. loonggpu_recovery_shut_down() stops the GPU.
 */
int loonggpu_gpu_init(struct loonggpu_device *ldev)
{
	int ret;

	if (!ldev->gpu || !loonggpu_params.accel)
		return 0;
	ret = loonggpu_cp_init(ldev);
	if (ret == -ENOENT)
		return 0;
	ret = ret ?: init_blocks(ldev);
	if (ret)
		return ret;

	ret = loonggpu_gpu_start(ldev, false);
	for (int tries = 0; ret == -EAGAIN && tries < OPTIONAL_RINGS; tries++) {
		loonggpu_gpu_stop(ldev, true);
		ret = loonggpu_gpu_start(ldev, true);
	}
	ret = ret ?: loonggpu_irq_request(ldev) ?: loonggpu_xdma_self_test(ldev);
	if (ret) {
		loonggpu_recovery_shut_down(ldev);
		if (ret == -ENOMEM)
			return ret;
		drm_err(&ldev->drm, "the GPU did not start (%pe); going on without it\n",
			ERR_PTR(ret));
		return 0;
	}

	ldev->accel = true;
	loonggpu_recovery_enable(ldev);
	return 0;
}

ALLOW_ERROR_INJECTION(loonggpu_cp_init, ERRNO);
ALLOW_ERROR_INJECTION(loonggpu_coredump_init, ERRNO);
ALLOW_ERROR_INJECTION(loonggpu_mmu_init, ERRNO);
ALLOW_ERROR_INJECTION(loonggpu_irq_init, ERRNO);
ALLOW_ERROR_INJECTION(loonggpu_vmids_init, ERRNO);
ALLOW_ERROR_INJECTION(loonggpu_ring_init, ERRNO);
ALLOW_ERROR_INJECTION(loonggpu_xdma_init, ERRNO);
ALLOW_ERROR_INJECTION(loonggpu_cpipe_init, ERRNO);
ALLOW_ERROR_INJECTION(loonggpu_compute_init, ERRNO);
ALLOW_ERROR_INJECTION(loonggpu_compute_jobs_init, ERRNO);
ALLOW_ERROR_INJECTION(loonggpu_cp_start, ERRNO);
ALLOW_ERROR_INJECTION(loonggpu_ring_test, ERRNO);
ALLOW_ERROR_INJECTION(loonggpu_irq_request, ERRNO);
ALLOW_ERROR_INJECTION(loonggpu_xdma_self_test, ERRNO);
