# SPDX-License-Identifier: (GPL-2.0-only OR BSD-2-Clause)
%YAML 1.2
---
$id: http://devicetree.org/schemas/loongson,ls2k3000-dc.yaml#
$schema: http://devicetree.org/meta-schemas/core.yaml#

title: Loongson 7A2000, 2K2000, 2K3000 and 3B6000M display controller

maintainers:
  - The loonggpu authors <loonggpu@example.invalid>

description: |
  A PCI function with two pipes, each of which feeds a fixed set of outputs. It
  scans out from the memory behind BAR 2 of the GPU function next to it.

  Port numbers, with the pipe in brackets:

    port  2K3000, 3B6000M    7A2000      2K2000
    0     DisplayPort 0 (0)  HDMI 0 (0)  HDMI (0)
    1     HDMI (1)           HDMI 1 (1)  parallel RGB (1)
    2     DisplayPort 1 (1)  VGA (0)

properties:
  compatible:
    enum:
      - pci0014,7a36 # 7A2000 and 2K2000; the PCI revision tells them apart
      - pci0014,7a46 # 2K3000 and 3B6000M

  reg:
    maxItems: 1

  interrupts:
    description:
      Level-triggered. Without it the host bridge's interrupt-map applies.
    maxItems: 1

  memory-region:
    description:
      Memory to scan out from on a part without the GPU function, reserved with
      no-map, from 16 MiB to 4 GiB. Its last MiB may hold the video BIOS.
    maxItems: 1

  ports:
    $ref: /schemas/graph.yaml#/properties/ports
    description:
      If any port has an endpoint, those that lead to an enabled connector or
      panel are all the outputs that the board has. Otherwise the video BIOS
      describes the board.

    patternProperties:
      "^port@[0-2]$":
        $ref: /schemas/graph.yaml#/$defs/port-base
        unevaluatedProperties: false

        properties:
          endpoint:
            $ref: /schemas/graph.yaml#/$defs/endpoint-base
            unevaluatedProperties: false

            properties:
              data-lanes:
                $ref: /schemas/types.yaml#/definitions/uint32-array
                description:
                  The DisplayPort lanes that are wired; all four by default.
                oneOf:
                  - items:
                      - const: 0
                  - items:
                      - const: 0
                      - const: 1
                  - items:
                      - const: 0
                      - const: 1
                      - const: 2
                      - const: 3

              link-frequencies:
                $ref: /schemas/types.yaml#/definitions/uint64-array
                description:
                  The DisplayPort bit rates, in Hz, that the wiring bears. The
                  highest one limits the link; 5.4 GHz by default.
                minItems: 1
                maxItems: 3
                items:
                  enum: [1620000000, 2700000000, 5400000000]

      "^port@([3-9a-f]|[0-9a-f]{2,})$": false

required:
  - compatible
  - reg

additionalProperties: false

examples:
  - |
    pcie {
        #address-cells = <3>;
        #size-cells = <2>;

        display@6,1 {
            compatible = "pci0014,7a46";
            reg = <0x3100 0 0 0 0>;

            ports {
                #address-cells = <1>;
                #size-cells = <0>;

                port@0 {
                    reg = <0>;

                    endpoint {
                        remote-endpoint = <&panel_in>;
                        data-lanes = <0 1>;
                        link-frequencies = /bits/ 64 <1620000000 2700000000>;
                    };
                };

                port@1 {
                    reg = <1>;

                    endpoint {
                        remote-endpoint = <&hdmi_connector_in>;
                    };
                };
            };
        };
    };
