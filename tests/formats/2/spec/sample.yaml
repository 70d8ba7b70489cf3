# The cases of traces/format-2 and golden/sample.golden. None of the three is ever regenerated.
suite: sample
tests:
  - {name: cast, codelet: cast, vertex: Cast2D, from: float, to: half, size: [3, 4], fill: edges}
  - {name: lookup, codelet: exchange, count: 3, iterations: 2}
  - name: slice
    codelet: dynamic-slice
    type: int
    tiles: 2
    offsets: [3]
    inputs: {base: [10, 11, 12, 13, 14]}
    sizes: [3]
  - {name: chunks, codelet: cast, vertex: Cast1D, from: uchar, to: ulonglong, size: 33000, fill: iota}
  - name: wrong
    codelet: cast
    vertex: Cast1D
    from: int
    to: float
    inputs: {src: [1, 2, 3]}
    expect: {dst: [1, 2, 4]}
  - {name: skipped, codelet: cast, vertex: Cast1D, from: int, to: float, size: 1, skip: an example}
