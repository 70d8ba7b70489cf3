# `tilecheck describe custom` lists the keys.
suite: gain
tests:
  - name: sizes
    codelet: custom
    source: gain.S
    entry: gain
    reference: gain_reference
    reference-source: gain_reference.c
    matrix: {n: [0, 1, 2, 25, 1000]}
    fields:
      - {name: x, role: in, type: float, shape: $n, range: [1, 100]}
      - {name: y, role: out, type: float, shape: $n}
      - {name: a, type: float, value: 2.5}
      - {name: n, type: uint, value: $n}
