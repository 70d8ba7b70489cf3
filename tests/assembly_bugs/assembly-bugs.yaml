# The faults of docs/known-bugs.md, in assembly. Every `mended=0` case fails, and its twin passes.
defaults:
  codelet: custom
  golden: false
  defines: {MENDED: $mended}
  matrix: {mended: [0, 1]}
x-fields:
  - &n {name: n, type: uint, value: $n}
  - &halves-in {name: src, role: in, type: half, shape: $n, align: 4}
  - &halves-out {name: dst, role: out, type: half, shape: $n, align: 4}
  - &floats-in {name: src, role: in, type: float, shape: $n, align: 8}
  - &floats-out {name: dst, role: out, type: float, shape: $n, align: 8}
x-copy: &copy {reference: copy_halves, reference-source: references.c}
tests:
  - {name: sign-spill, source: stores.S, entry: sign_spill, matrix: {n: [1]},
     fields: [*floats-in, {<<: *halves-out, type: schar}, *n],
     inputs: {src: [-1]}, expect: {dst: [-1]}}
  - {<<: *copy, name: leftover-lane, source: stores.S, entry: leftover_lane, matrix: {n: [3]},
     fields: [*halves-in, *halves-out, *n]}
  - {<<: *copy, name: wrapped-count, source: stores.S, entry: wrapped_count, matrix: {n: [1]},
     fields: [*halves-in, *halves-out, *n]}
  - name: narrow-stride
    source: stores.S
    entry: narrow_stride
    reference: clear_row_starts
    reference-source: references.c
    fields:
      - {name: acts, role: inout, type: half, shape: [2, 2052], align: 8}
      - {name: row, type: uint, value: 2052}
      - {name: n_rows, type: uint, value: 2}
  - {name: drain, source: loads.S, entry: drain, matrix: {n: [3]},
     fields: [*floats-in, *floats-out, *n], inputs: {src: [1, 2, 3]}, expect: {dst: [1, 2, 3]}}
  - {name: tail-lane, source: loads.S, entry: tail_lane, traps: true, matrix: {n: [1]},
     fields: [{<<: *halves-in, shape: 2}, *halves-out, *n],
     inputs: {src: [3, 65504]}, expect: {dst: [6]}}
  - {<<: *copy, name: undeclared-alignment, source: loads.S, entry: undeclared_alignment,
     matrix: {n: [2]}, fields: [{<<: *halves-in, align: 2}, *halves-out, *n]}
  - {name: stale-accumulators, source: loads.S, entry: stale_accumulators, traps: true,
     matrix: {n: [2]}, fields: [{<<: *floats-in, shape: 4}, *floats-out, *n],
     inputs: {src: [1, 2, 10, 20]}, expect: {dst: [11, 22]}}
  - name: close-load-and-store
    source: loads.S
    entry: close_load_and_store
    reference: repeat_bytes
    reference-source: references.c
    fields:
      - {name: data, role: inout, type: uchar, shape: 32768, align: 8}
      - {name: size_bytes, type: uint, value: 16384}
      - {name: n_pairs, type: uint, value: 2048}
  - {name: dual-load, source: loads.S, entry: dual_load, matrix: {n: [2]},
     fields: [{<<: *floats-in, shape: 4, align: 16}, *floats-out, *n],
     inputs: {src: [1, 2, 10, 20]}, expect: {dst: [11, 22]}}
  - {<<: *copy, name: split-word, source: splits.S, entry: split_word, workers: all,
     matrix: {n: [25]}, fields: [*halves-in, *halves-out, *n]}
  - {<<: *copy, name: shared-word, source: splits.S, entry: shared_word, matrix: {n: [2]},
     fields: [*halves-in, *halves-out, *n]}
  - {name: nothing-to-sum, source: splits.S, entry: nothing_to_sum, matrix: {n: [4]},
     fields: [{<<: *halves-in, shape: 0}, *halves-out, *n], expect: {dst: [0, 0, 0, 0]}}
  - {name: share-overflow, source: splits.S, entry: share_overflow, workers: all,
     reference: clear_bytes, reference-source: references.c, matrix: {n: [98304]},
     fields: [{<<: *halves-in, type: uchar, shape: 0}, {<<: *halves-out, type: uchar}, *n]}
  - {name: square-in-half, source: arithmetic.S, entry: square_in_half, matrix: {n: [1]},
     fields: [*halves-in, *floats-out, *n], inputs: {src: [256]}, expect: {dst: [65536]}}
  - {name: wrong-mode, source: arithmetic.S, entry: wrong_mode, matrix: {n: [1]},
     fields: [*floats-in, *floats-out, *n], inputs: {src: [-1.25]}, expect: {dst: [-1]}}
