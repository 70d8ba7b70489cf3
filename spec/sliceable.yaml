# poplibs' DynamicSliceCreation tests, on all 1472 tiles. Upstream only compiles these programs;
# here they run, and every value is checked.
#
# A tile holds `columns` columns of the tensor's `extent` rows, of the slice, of the update and of
# the update's landing copy, and 64 bytes are left for the offset and metadata. That bound is tight,
# and holds on every tile.
suite: sliceable
defaults:
  codelet: dynamic-slice-update
  shape: [15, 812, 512]
  sizes: [1]
tests:
  - name: half
    type: half
    dims: [$dim]
    offsets: [$extent - 2]
    matrix:
      layout:
        - {dim: 0, extent: 15, columns: 283, used: 1470}
        - {dim: 1, extent: 812, columns: 6, used: 1280}
        - {dim: 2, extent: 512, columns: 9, used: 1354}
    expect:
      max-regions: $used
      max-tile-bytes: ($extent + 3) * $columns * 2 + 64

  - name: ulonglong
    type: ulonglong
    dims: [2]
    offsets: [511]
    expect:
      max-regions: 1354
      max-tile-bytes: (512 + 3) * 9 * 8 + 64

  - name: quarter
    device: ipu21
    type: quarter
    dims: [2]
    offsets: [300]
    expect:
      max-regions: 1354
      max-tile-bytes: (512 + 3) * 9 + 64

  # Upstream allows tile 0 a byte for each element of the tensor, and 10240 bytes more. It counts
  # vertex state and code too, and those 10240 bytes are enough for them on every tile.
  - name: with-state-and-code
    kernel: asm
    type: half
    dims: [2]
    offsets: [510]
    expect:
      max-tile-total-bytes: (512 + 3) * 9 * 2 + 10240

  # Upstream's own bounds are so loose that a linear mapping keeps them,
  - name: linear-keeps-upstream-bounds
    type: half
    mapping: linear
    dims: [0]
    offsets: [13]
    expect:
      max-regions: 1472
      max-tile-bytes: 15 * 812 * 512 + 10240

  # but it breaks the tight one.
  - name: linear-breaks-tight-bound
    type: half
    mapping: linear
    dims: [0]
    offsets: [13]
    expect:
      finding: limit-exceeded
      max-tile-bytes: (15 + 3) * 283 * 2 + 64
