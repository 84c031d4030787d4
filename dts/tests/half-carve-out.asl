// SPDX-License-Identifier: GPL-2.0-or-later
// Only the first half of the emulator's carve-out, which leaves the video BIOS outside.

DefinitionBlock ("", "SSDT", 2, "LGPU", "CARVEOUT", 1)
{
    External (\PCI0, DeviceObj)

    Device (\PCI0.DC00)
    {
        Name (_ADR, 0x00060000)
        Name (_DSD, Package ()
        {
            ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"),
            Package () { "vram_info", 0x30000000, 0x2000000 }
        })
    }
}
