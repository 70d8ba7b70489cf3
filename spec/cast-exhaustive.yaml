# Every bit pattern of every 8- and 16-bit source. cast-nightly.yaml has the 32-bit ones.
defaults: {codelet: cast, vertex: Cast1DSingleWorker, fill: exhaustive}
tests:
  - name: pairs
    matrix:
      from: [bool, char, schar, uchar, quarter, short, ushort, half]
      to: all

  - name: saturate
    from: ushort
    to: half
    nanoo: false

  - name: to-fp8
    to: quarter
    matrix:
      from: [char, uchar, half]
      to-format: [F143, F152]
      to-scale: [-32, -10, 0, 31]
      nanoo: [true, false]

  - name: from-fp8
    from: quarter
    matrix:
      device: [ipu2, ipu21]
      to: [char, uchar, half, quarter]
      from-format: [F143, F152]
      from-scale: [-32, -10, 0, 4, 31]
      nanoo: [true, false]
