# The `mended=0` case runs until its time is up, and its twin passes.
tests:
  - name: endless
    codelet: custom
    golden: false
    source: accesses.S
    entry: endless
    defines: {MENDED: $mended}
    matrix: {mended: [0, 1]}
    fields:
      - {name: x, role: in, type: float, shape: 4}
      - {name: y, role: out, type: float, shape: 4}
    inputs: {x: [1, 2, 3, 4]}
    expect: {y: [1, 2, 3, 4]}
