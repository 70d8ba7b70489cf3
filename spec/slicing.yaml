# popops' dynamicSlice, dynamicUpdate, multiSlice, multiUpdate and multiUpdateAdd.
suite: slicing
tests:
  # Rows of 1 to 7 columns begin and end at every place in a word.
  - name: row-widths
    codelet: dynamic-slice-update
    tiles: 1
    shape: [5, $columns]
    sizes: [3]
    offsets: [$offset]
    matrix: {type: [uchar, half, float, ulonglong], columns: [1, 2, 3, 7, 25], offset: [0, 1, 4]}

  - name: types
    codelet: dynamic-slice-update
    tiles: 4
    shape: [3, 6, 5]
    dims: [1]
    sizes: [4]
    offsets: [3]
    matrix: {type: all, fill: [random, edges]}

  - name: slice-wraps
    codelet: dynamic-slice
    type: int
    offsets: [3]
    inputs: {base: [10, 11, 12, 13, 14]}
    expect: {slice: [13, 14, 10]}

  - name: update-wraps
    codelet: dynamic-update
    type: int
    offsets: [3]
    inputs: {base: [10, 11, 12, 13, 14], slice: [1, 2, 3]}
    expect: {base: [3, 11, 12, 1, 2]}

  - name: several-dims
    codelet: dynamic-slice-update
    shape: [4, 5, 3, 7]
    matrix:
      type: [char, half, float]
      tiles: [1, 5]
      window:
        - {dims: [0, 1], sizes: [3, 2], offsets: [2, 4]}
        - {dims: [3, 1], sizes: [2, 5], offsets: [6, 1]}
        - {dims: [2, 0, 3], sizes: [2, 2, 3], offsets: [2, 3, 5]}
        - {dims: [0, 1, 2, 3], sizes: [2, 3, 1, 7], offsets: [3, 3, 1, 2]}
        - {dims: [1, 2], sizes: [0, 2], offsets: [1, 1]}

  - name: out-of-range
    codelet: dynamic-slice-update
    type: half
    tiles: 3
    shape: [5, 4, 7]
    matrix:
      remap-out-of-bound-indices: [false, true]
      padding-index-used: [false, true]
      window:
        - {dims: [0], sizes: [3], offsets: [5]}
        - {dims: [0], sizes: [3], offsets: [0xffffffff]}
        - {dims: [0, 1], sizes: [2, 3], offsets: [5, 2]}
        - {dims: [0, 1], sizes: [2, 3], offsets: [4, 4]}

  - name: validation-aborts
    codelet: dynamic-slice
    shape: [5, 4]
    offsets: [5]
    validate-indices: true
    expect: {finding: crash}

  - name: mappings
    codelet: dynamic-slice-update
    type: half
    tiles: 16
    shape: [9, 20, 11]
    dims: [$dim]
    sizes: [2]
    matrix: {dim: 0..2, mapping: all, min-grain-size: [0, 25]}

  # A tile has 10 columns of 64 + 3 rows, an offset, two vertices of 32 bytes, and their kernels.
  # Only assembly has a size on the tile, so these tests choose it for themselves.
  - name: total-bytes
    <<: &small-layout
      codelet: dynamic-slice-update
      kernel: asm
      type: half
      tiles: 16
      shape: [5, 32, 64]
      dims: [2]
    expect: {max-tile-total-bytes: (64 + 3) * 10 * 2 + 4 + 2 * 32 + 2048}

  - name: total-bytes-need-room-for-code
    <<: *small-layout
    expect: {max-tile-total-bytes: (64 + 3) * 10 * 2 + 4 + 2 * 32, finding: limit-exceeded}

  - name: multi-slice
    codelet: multi-slice
    tiles: 3
    shape: [13, 9]
    matrix: &multi
      type: [uchar, half, float, ulonglong]
      dim: [0, 1]
      offset-count: [1, 3, 7, 25]
      constant-offsets: [false, true]

  - name: multi-update
    codelet: multi-update
    tiles: 3
    shape: [13, 9]
    matrix: *multi

  # Rows of one half: an even split of 25 offsets would put two workers in one word.
  - name: multi-slice-odd-halves
    codelet: multi-slice
    type: half
    shape: [30, 1]
    offset-count: 25

  - name: multi-slice-out-of-range
    codelet: multi-slice
    tiles: 4
    shape: [3, 4, 5]
    dim: 1
    offsets: [2, 0, 2, 4, 9]
    matrix: &options
      remap-out-of-bound-indices: [false, true]
      padding-index-used: [false, true]

  - name: multi-update-out-of-range
    codelet: multi-update
    tiles: 4
    shape: [3, 4, 5]
    dim: 1
    offsets: [2, 0, 2, 4, 9]
    matrix: *options

  - name: multi-update-add
    codelet: multi-update-add
    tiles: 4
    shape: [7, $columns]
    offsets: [6, 0, 3, 0, 6, 6, 1]
    scale: 3
    matrix:
      type: all
      scale-type: all
      columns: [1, 8, 13]
      constant-offsets: [false, true]

  - name: multi-update-add-special-values
    codelet: multi-update-add
    tiles: 4
    shape: [5, 37]
    offsets: [1, 4, 1, 0]
    scale: -0.3
    fill: edges
    matrix: {type: [half, float], constant-offsets: [false, true], nanoo: [true, false]}

  # Added one by one, each 1 is lost to rounding; constant offsets sum their slices first.
  - name: small-addends
    codelet: multi-update-add
    type: half
    offsets: [0, 0]
    inputs: {base: [[2048]], slices: [1, 1]}
    expect: {base: [$sum]}
    matrix:
      form: [{constant-offsets: false, sum: 2048}, {constant-offsets: true, sum: 2050}]

  # poplibs' CheckHalfScale, which upstream only builds.
  - name: half-scale
    codelet: multi-update-add
    tiles: 4
    type: half
    scale-type: half
    scale: 1
    constant-offsets: true
    offsets: [0, 0]
    inputs: {base: [0.5], slices: [[1.25], [3]]}
    expect: {base: [4.75]}
