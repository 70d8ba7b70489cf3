# One test for each fault of docs/known-bugs.md. Every `mended=0` case fails, and its twin passes.
defaults:
  codelet: custom
  golden: false
  defines: {MENDED: $mended}
  matrix: {mended: [0, 1]}
x-fields:
  - &n {name: n, type: uint, value: $n}
  - &halves-in {name: src, role: in, type: half, shape: $n}
  - &halves-out {name: dst, role: out, type: half, shape: $n, align: 4}
  - &floats-in {name: src, role: in, type: float, shape: $n}
  - &floats-out {name: dst, role: out, type: float, shape: $n}
tests:
  - name: sign-spill
    source: stores.c
    entry: sign_spill
    matrix: {n: [1]}
    fields: [*floats-in, {name: dst, role: out, type: schar, shape: $n, align: 4}, *n]
    inputs: {src: [-1]}
    expect: {dst: [-1]}
  - {name: leftover-lane, source: stores.c, entry: leftover_lane, matrix: {n: [3]},
     fields: [*halves-in, *halves-out, *n]}
  - {name: wrapped-count, source: stores.c, entry: wrapped_count, matrix: {n: [1]},
     fields: [*halves-in, *halves-out, *n]}
  - name: narrow-stride
    source: stores.c
    entry: narrow_stride
    fields:
      - {name: acts, role: inout, type: half, shape: [2, 2052]}
      - {name: row, type: uint, value: 2052}
      - {name: n_blocks, type: uint, value: 2}
  - {name: drain, source: loads.c, entry: drain, matrix: {n: [4]},
     fields: [*floats-in, *floats-out, *n]}
  - {name: tail-lane, source: loads.c, entry: tail_lane, traps: true, matrix: {n: [1]},
     fields: [{<<: *floats-in, overread: 4}, *floats-out, *n]}
  - {name: uncleared-sum, source: loads.c, entry: uncleared_sum, matrix: {n: [3]},
     fields: [*floats-in, {<<: *floats-out, shape: 1}, *n]}
  - {name: stale-accumulators, source: loads.c, entry: stale_accumulators, traps: true,
     matrix: {n: [8]}, fields: [*floats-in, *floats-out, *n]}
  - {name: undeclared-alignment, source: loads.c, entry: undeclared_alignment, matrix: {n: [4]},
     fields: [{name: data, role: inout, type: half, shape: $n}, *n]}
  - {name: split-word, source: splits.c, entry: split_word, workers: all, matrix: {n: [25]},
     fields: [*halves-in, *halves-out, *n]}
  - {name: nothing-to-sum, source: splits.c, entry: nothing_to_sum, matrix: {n: [3]},
     fields: [{<<: *halves-in, shape: 0}, *halves-out, *n], expect: {dst: [0, 0, 0]}}
  - {name: share-overflow, source: splits.c, entry: share_overflow, workers: all,
     matrix: {n: [98304]}, fields: [{name: dst, role: out, type: uchar, shape: $n, align: 4}, *n]}
  - name: square-in-half
    source: arithmetic.c
    entry: square_in_half
    fields: [{name: src, role: in, type: half}, {name: dst, role: out, type: float}]
    inputs: {src: [256]}
    expect: {dst: [65536]}
  - name: wrong-mode
    source: arithmetic.c
    entry: wrong_mode
    fields:
      - {name: src, role: in, type: float}
      - {name: dst, role: out, type: float}
      - {name: noise, type: uint, value: 0x9e37}
    inputs: {src: {bits: [0x3f80c000]}}
    expect: {dst: [1]}
