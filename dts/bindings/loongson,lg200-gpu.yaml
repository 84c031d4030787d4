# SPDX-License-Identifier: (GPL-2.0-only OR BSD-2-Clause)
%YAML 1.2
---
$id: http://devicetree.org/schemas/loongson,lg200-gpu.yaml#
$schema: http://devicetree.org/meta-schemas/core.yaml#

title: Loongson LG100 and LG200 GPU

maintainers:
  - The loonggpu authors <loonggpu@example.invalid>

description:
  The PCI function before the display controller's. It needs a node only to name
  its interrupt, or to be disabled.

properties:
  compatible:
    enum:
      - pci0014,7a25 # LG100, in the 7A2000 and 2K2000
      - pci0014,7a35 # LG200, in the 2K3000 and 3B6000M

  reg:
    maxItems: 1

  interrupts:
    description:
      Level-triggered. Without it the host bridge's interrupt-map applies.
    maxItems: 1

required:
  - compatible
  - reg

additionalProperties: false

examples:
  - |
    pcie {
        #address-cells = <3>;
        #size-cells = <2>;

        gpu@6,0 {
            compatible = "pci0014,7a35";
            reg = <0x3000 0 0 0 0>;
        };
    };
