/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Points to the video BIOS in the last MiB of the emulator's carve-out. */

            Signature : "VIAT"
         Table Length : 0000002C
             Revision : 01
             Checksum : 00
               Oem ID : "LOONGS"
         Oem Table ID : "LOONGSON"
         Oem Revision : 00000001
      Asl Compiler ID : "INTL"
Asl Compiler Revision : 00000000
               UINT64 : 0000000033F00000
