// SPDX-License-Identifier: GPL-2.0-or-later
// What Linux's loongson-laptop driver needs to dim an emulated laptop with dc0.backlight=ec.
// The two bytes behind the methods are the emulator's own, and no real controller's.

DefinitionBlock ("", "SSDT", 2, "LGPU", "EC", 1)
{
    OperationRegion (\LAMP, SystemMemory, 0x100A2000, 2)
    Field (\LAMP, ByteAcc, NoLock, Preserve)
    {
        LEVL, 8,
        LMON, 8
    }

    Method (\BLSW, 1) { LMON = Arg0 }

    // The driver only asks whether there is such a node.
    Device (\_SB.EC0)
    {
        Name (_HID, EisaId ("PNP0C09"))
        Name (_STA, 0)
    }

    Device (\_SB.HKEY)
    {
        Name (_HID, "LOON0000")
        Name (KMAP, Package () { Package () { 1, 1, 224 } })
        Method (VCBL, 1) { }
        Method (ECSL) { Return (1) }
        Method (ECLL) { Return (100) }
        Method (ECBG) { Return (LEVL) }
        Method (ECBS, 1) { LEVL = Arg0 }
    }
}
