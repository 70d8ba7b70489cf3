# Two kernels in IPU assembly, each compared with a reference in C.
suite: assembly
defaults: {codelet: custom, reference-source: assembly/references.c}
tests:
  - name: scale
    source: assembly/scale.S
    entry: scale
    reference: scale_in_c
    matrix: {n: [0, 1, 2, 7, 50, 2001]}
    fields:
      - {name: x, role: in, type: float, shape: $n, align: 8, overread: 8}
      - {name: y, role: out, type: float, shape: $n, align: 8}
      - {name: a, type: float, value: 2.5}
      - {name: n, type: uint, value: $n}
    expect: {max-cycles: 6 * ($n + 12)} # a worker has every sixth cycle
  - name: row-sums
    source: assembly/row_sums.S
    entry: row_sums
    reference: row_sums_in_c
    matrix: {rows: [1, 6, 13], length: [0, 1, 25]}
    fields:
      - {name: in, role: in, type: float, rows: "${rows}x${length}", layout: [span, short-span]}
      - {name: sums, role: out, type: float, shape: $rows}
