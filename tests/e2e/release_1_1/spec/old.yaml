# tilecheck 1.1 wrote golden/old.golden. Never regenerate it.
tests:
  - name: moves
    codelet: cast
    vertex: Cast1D
    fill: edges
    matrix: {from: [half, float], to: int}

  - name: moves-in-pieces
    codelet: cast
    vertex: Cast1DSingleWorker
    from: half
    to: float
    fill: exhaustive

  - &product
    name: moves-by-subnormal
    codelet: custom
    source: old.c
    entry: product
    fields:
      - {name: x, role: in, type: float}
      - {name: bits, role: out, type: uint, shape: 1}
    inputs: {x: {bits: [0x00400000, 0x40800000]}}

  - <<: *product
    name: moves-by-payload
    inputs: {x: {bits: [0x7fc00123, 0x3f000000]}}

  - <<: *product
    name: stays
    inputs: {x: [3, 0.5]}
