# All 2^32 inputs of the 31 pairs with a 32-bit source, and half to and from quarter at every
# format, scale and mode. Run it with `tilecheck run --nightly`.
nightly: true
defaults: {codelet: cast, vertex: Cast1DSingleWorker, fill: exhaustive}
tests:
  - name: 32bit
    parts: 16
    matrix: {from: [float, int, uint], to: all, part: 1..16}

  # Half is the only destination that these sources can overflow.
  - name: saturate
    to: half
    nanoo: false
    parts: 16
    matrix: {from: [float, int, uint], part: 1..16}

  - name: to-fp8
    from: half
    to: quarter
    matrix: {to-format: [F143, F152], to-scale: -32..31, nanoo: [true, false]}

  - name: from-fp8
    from: quarter
    to: half
    matrix: {from-format: [F143, F152], from-scale: -32..31, nanoo: [true, false]}

  # With `--set kernel=asm`, these use the FP8 instructions, where the two above use software.
  - name: to-fp8-ipu21
    device: ipu21
    from: half
    to: quarter
    matrix: {to-format: [F143, F152], to-scale: -32..31, nanoo: [true, false]}

  - name: from-fp8-ipu21
    device: ipu21
    from: quarter
    to: half
    matrix: {from-format: [F143, F152], from-scale: -32..31, nanoo: [true, false]}
