// SPDX-License-Identifier: GPL-2.0-or-later
// An emulated laptop's PWMs and GPIO block. A 7A2000 has the latter at 0x100E0000,
// where QEMU's machine has another device.

DefinitionBlock ("", "SSDT", 2, "LGPU", "LAPTOP", 1)
{
    Device (\_SB.PWM0)
    {
        Name (_HID, "LOON0006")
        Name (_UID, 0)
        Name (_CRS, ResourceTemplate () { Memory32Fixed (ReadWrite, 0x100A0000, 0x10) })
    }

    Device (\_SB.PWM1)
    {
        Name (_HID, "LOON0006")
        Name (_UID, 1)
        Name (_CRS, ResourceTemplate () { Memory32Fixed (ReadWrite, 0x100A0100, 0x10) })
    }

    Device (\_SB.PWM2)
    {
        Name (_HID, "LOON0006")
        Name (_UID, 2)
        Name (_CRS, ResourceTemplate () { Memory32Fixed (ReadWrite, 0x100A0200, 0x10) })
    }

    Device (\_SB.PWM3)
    {
        Name (_HID, "LOON0006")
        Name (_UID, 3)
        Name (_CRS, ResourceTemplate () { Memory32Fixed (ReadWrite, 0x100A0300, 0x10) })
    }

    Device (\_SB.GPO0)
    {
        Name (_HID, "LOON0002")
        Name (_UID, 0)
        Name (_CRS, ResourceTemplate () { Memory32Fixed (ReadWrite, 0x100A1000, 0xC00) })
        Name (_DSD, Package ()
        {
            ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"),
            Package ()
            {
                Package () { "gpio_base", 16 },
                Package () { "ngpios", 57 }
            }
        })
    }
}
