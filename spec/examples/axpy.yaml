# `tilecheck describe custom` lists the keys.
suite: axpy
tests:
  - name: sizes
    codelet: custom
    source: axpy.c
    entry: axpy
    reference: axpy_reference
    tolerance: {ulp: 1} # the kernel rounds twice, and the reference once
    workers: all
    matrix: {n: [0, 1, 5, 6, 25, 4300]}
    fields:
      - {name: x, role: in, type: float, shape: $n, range: [0, 100]}
      - {name: y, role: inout, type: float, shape: $n, range: [0, 100]}
      - {name: a, type: float, value: 2.5}
      - {name: n, type: uint, value: $n}
