// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The 2K3000's audio function learns of an HDMI monitor only from the display
 * driver, and sound servers hide a jack that reads as unplugged.
 */

#include <linux/pci.h>

#include <drm/drm_print.h>

#include "device.h"
#include "hw/pci.h"
#include "kms/output.h"

static void audio_jack_release(void *audio)
{
	pci_disable_device(audio);
	pci_dev_put(audio);
}

/* The function belongs to the sound driver, which may come later or never. */
int loonggpu_audio_jack_init(struct loonggpu_output *output)
{
	struct loonggpu_kms *kms = output->kms;
	struct pci_dev *dc = kms->ldev->dc;
	struct pci_dev *audio __free(pci_dev_put) =
		pci_get_slot(dc->bus, PCI_DEVFN(PCI_SLOT(dc->devfn), LGPU_PCI_FUNCTION_AUDIO));
	int ret;

	if (!audio || audio->vendor != LGPU_PCI_VENDOR || audio->device != LGPU_PCI_DEVICE_AUDIO)
		return 0;

	if (pci_resource_len(audio, LGPU_AUDIO_BAR_REGS) <= LGPU_AUDIO_HDMI_PLUGGED ||
	    pci_enable_device_mem(audio)) {
		drm_notice(kms->drm, "cannot tell the audio function %s about HDMI monitors\n",
			   pci_name(audio));
		return 0;
	}

	ret = devm_add_action_or_reset(&dc->dev, audio_jack_release, pci_dev_get(audio));
	if (ret)
		return ret;

	kms->audio_jack = devm_ioremap(&dc->dev, pci_resource_start(audio, LGPU_AUDIO_BAR_REGS) +
						 LGPU_AUDIO_HDMI_PLUGGED, 1);
	return kms->audio_jack ? 0 : -ENOMEM;
}

/* Passes on the connector's status, which need not come from detection: it may be forced. */
void loonggpu_audio_jack_update(struct loonggpu_output *output)
{
	struct loonggpu_kms *kms = output->kms;
	struct drm_mode_config *config = &kms->drm->mode_config;

	lockdep_assert_held(&config->mutex);

	if (!kms->audio_jack || output->funcs->kind != LOONGGPU_OUTPUT_HDMI)
		return;

	drm_modeset_lock(&config->connection_mutex, NULL);
	if (!kms->gone)
		writeb(output->connector.status == connector_status_connected, kms->audio_jack);
	drm_modeset_unlock(&config->connection_mutex);
}
