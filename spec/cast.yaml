# The test matrix of poplibs' CastCodeletsTest and CastTest. Each test runs on all three vertices,
# and to every type that its sources convert to, unless it says otherwise.
tests:
  - name: pairs
    codelet: cast
    size: 1
    matrix: {vertex: all, from: all, to: all}

  - name: 8bit
    codelet: cast
    matrix:
      from: [char, schar, uchar, bool]
      pad: 0..7
      size: &sizes [1, 2, 3, 4, 5, 6, 7, [8, 3, 6, 120], [9, 8], 22, 23, 24, 25, 26, 4300]

  - name: 16bit
    codelet: cast
    matrix: {from: [half, short, ushort], pad: [0, 2], size: *sizes}

  - name: 32bit
    codelet: cast
    matrix: {from: [float, int, uint], size: *sizes}

  # 16bit covers F143. Upstream disables F152 as a known failure.
  - name: f152
    codelet: cast
    from: half
    to: quarter
    to-format: F152
    matrix: {pad: [0, 2], size: *sizes}

  - name: fp8-rows
    codelet: cast
    fp8-scale: 2
    matrix:
      pair: &quarter-pairs
        - {from: quarter, to: quarter}
        - {from: quarter, to: half}
        - {from: half, to: quarter}
        - {from: quarter, to: char}
        - {from: char, to: quarter}
      size: [1x1, 1x2, 1x3, 1x4, 1x8, 1x15, 1x100, 2x1, 2x2, 2x3, 2x4, 2x8, 2x15, 2x100]

  - name: fp8-workers
    codelet: cast
    vertex: Cast1D
    fp8-format: F152
    fp8-scale: 1
    matrix:
      pair: *quarter-pairs
      device: [ipu2, ipu21]
      size: [1, 2, 3, 4, 8, 24, 48, 141]
