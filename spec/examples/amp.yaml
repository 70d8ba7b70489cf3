# A matrix product on the AMP unit, compared with the obvious loop in C.
suite: amp
tests:
  - name: matrix-product
    codelet: custom
    source: [assembly/matrix_product.S, assembly/matrix_product.c]
    entry: matrix_product
    reference: matrix_product_in_c
    matrix: {rows: [0, 1, 7, 13, 96]}
    traps: true
    apart: [x, y] # the loop loads and stores in one instruction
    # With magnitudes from 1 to 2, each sum of four products is exact, so no case needs a note.
    fields:
      - {name: w, role: in, type: half, shape: [16, 16], align: 8, range: [-2, -1]}
      - {name: x, role: in, type: half, shape: [$rows, 16], align: 8, range: [1, 2], overread: 8}
      - {name: y, role: out, type: half, shape: [$rows, 16], align: 8}
      - {name: rows, type: uint, value: $rows}
    tolerance: {ulp: 1} # the reference adds the products in another order
    expect: {max-cycles: 4 * $rows + 320}
