# popsparse::BlockTransposeGradW. `strip` is Bz, the rows that make 32 bytes.
suite: transpose
tests:
  # poplibs' own 36 cases.
  - name: upstream
    codelet: block-transpose
    fill: iota
    shape: [$strips * $strip, $blocks * $block-size]
    matrix:
      element: &elements [{type: half, strip: 16}, {type: float, strip: 8}]
      block-size: [4, 8, 16]
      blocks: [1, 2, 4]
      strips: [1, 2]

  # Workers get one, two or three blocks, and the last ones fewer or none.
  - name: work-split
    codelet: block-transpose
    block-size: 4
    shape: [3 * $strip, $blocks * 4]
    matrix: {element: *elements, blocks: [5, 6, 7, 11, 12, 13, 19]}

  - name: float-block-sizes
    codelet: block-transpose
    type: float
    shape: [24, 7 * $block-size]
    matrix: {block-size: [2, 6, 10, 12, 14, 32, 62, 146]}

  - name: half-block-sizes
    codelet: block-transpose
    type: half
    shape: [48, 7 * $block-size]
    matrix: {block-size: [12, 20, 24, 28, 32, 124, 292]}

  # The widest row, as the most blocks and as one block.
  - name: widest-float
    codelet: block-transpose
    type: float
    shape: [16, 1022]
    matrix: {block-size: [2, 1022]}

  - name: widest-half
    codelet: block-transpose
    type: half
    shape: [32, 2044]
    matrix: {block-size: [4, 2044]}

  # Input and output together fill a tile, so assembly has no room to keep them apart.
  - name: tallest
    codelet: block-transpose
    type: half
    block-size: 4
    shape: [38400, 4]

  - name: too-tall
    codelet: block-transpose
    type: half
    block-size: 4
    shape: [65520, 4]
    expect: {finding: out-of-memory}

  # NaN payloads, infinities and subnormals move bit for bit.
  - name: special-values
    codelet: block-transpose
    fill: edges
    block-size: 8
    shape: [32, 56]
    matrix: {type: all, device: all}
