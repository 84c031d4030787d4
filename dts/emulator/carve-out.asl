// SPDX-License-Identifier: GPL-2.0-or-later
// The LoongArch emulator's display function alone, with the memory that it brings.
// This machine's ACPI integers have 32 bits, so set dc0.carveout-base=0x30000000.

DefinitionBlock ("", "SSDT", 2, "LGPU", "CARVEOUT", 1)
{
    External (\PCI0, DeviceObj)

    Device (\PCI0.DC00)
    {
        Name (_ADR, 0x00060000)
        Name (_DSD, Package ()
        {
            ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"),
            Package () { "vram_info", 0x30000000, 0x4000000 }
        })
    }
}
