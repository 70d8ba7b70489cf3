# Limits, ties, subnormals, NaNs and infinities of both types of a pair, which upstream's random
# values hardly reach.
tests:
  - name: pairs
    codelet: cast
    fill: edges
    matrix: {device: [ipu2, ipu21], vertex: all, from: all, to: all}

  - name: saturate
    codelet: cast
    vertex: Cast1D
    fill: edges
    nanoo: false
    matrix: {device: [ipu2, ipu21], from: all, to: [half, quarter]}

  - name: other-devices
    codelet: cast
    vertex: Cast1D
    fill: edges
    matrix: {device: [ipu1, cpu], from: [half, float], to: all}

  - name: overflow-saturates
    codelet: cast
    vertex: Cast1D
    from: float
    to: half
    nanoo: false
    inputs: {src: [1.5, 65519, 65520, -70000]}
    expect: {dst: [1.5, 65504, 65504, -65504]}

  - name: overflow-traps
    codelet: cast
    vertex: Cast1D
    from: float
    to: half
    traps: true
    inputs: {src: [1.5, 65520]}
    expect: {finding: fp-exception}

  # Around a half or float source lie signalling NaNs, so converting one element too many traps.
  - name: pads-are-not-processed
    codelet: cast
    traps: true
    matrix: {vertex: all, from: [half, float], to: all}

  # The ISA manual gives one result for every failed conversion to an integer. Nothing saturates.
  - name: failure-to-int
    codelet: cast
    vertex: Cast1D
    from: float
    to: int
    inputs: {src: [2147483520, 3e9, -3e9, inf, nan]}
    expect: {dst: {bits: [0x7fffff80, 0x80000000, 0x80000000, 0x80000000, 0x80000000]}}

  - name: failure-to-uint
    codelet: cast
    vertex: Cast1D
    from: float
    to: uint
    inputs: {src: [3e9, 5e9, -1, inf, nan]}
    expect: {dst: [3000000000, 0, 0, 0, 0]}

  - name: half-infinity-widens
    codelet: cast
    device: ipu21
    vertex: Cast1D
    from: half
    to: float
    traps: true
    inputs: {src: {bits: [0x7c00, 0xfc00]}}
    expect: {dst: {bits: [0x7f800000, 0xff800000]}}

  - name: float-to-quarter
    codelet: cast
    float-quarter: true
    from: float
    to: quarter
    fill: edges
    matrix: {device: [ipu2, ipu21], to-format: all, to-scale: [-32, 0, 31], nanoo: [true, false]}

  - name: quarter-to-float
    codelet: cast
    float-quarter: true
    from: quarter
    to: float
    fill: edges
    matrix: {device: [ipu2, ipu21], from-format: all, from-scale: [-32, 0, 31]}

  # Each result may be either neighbour of the exact value.
  - name: stochastic
    codelet: cast
    kernel: asm
    stochastic-rounding: true
    fill: edges
    matrix:
      pair:
        - {device: ipu2, from: float, to: half}
        - {device: ipu21, from: half, to: quarter, to-format: F143}
        - {device: ipu21, from: half, to: quarter, to-format: F152}
        - {device: ipu21, from: quarter, to: quarter, to-format: F152}
      nanoo: [true, false]
