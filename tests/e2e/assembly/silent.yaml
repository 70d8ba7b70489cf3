# Every case passes.
defaults:
  codelet: custom
  golden: false
  fields:
    - &x {name: x, role: in, type: float, shape: 4, align: 16}
    - &y {name: y, role: out, type: float, shape: 4, align: 8}
  inputs: {x: [1, 2, 3, 4]}
  expect: {y: [1, 2, 3, 4]}
x-halves: &halves
  fields: [{<<: *x, type: half, shape: 3}, {<<: *y, type: half, shape: 3}]
  inputs: {x: [1, 2, 3]}
  expect: {y: [1, 2, 3]}
tests:
  - {name: copied-registers, source: silent.S, entry: copied_registers, traps: true}
  - {name: cancelled-registers, source: silent.S, entry: cancelled_registers}
  - {name: discarded-lane, source: silent.S, entry: discarded_lane}
  - {name: unused-packed-address, source: silent.S, entry: unused_packed_address}
  - {name: pointer-arithmetic, source: silent.S, entry: pointer_arithmetic, workers: all}
  - {name: declared-overread, source: silent.S, entry: declared_overread,
     fields: [{<<: *x, overread: 8}, *y]}
  - {name: merge-by-ld32, source: silent.S, entry: merge_by_ld32, <<: *halves}
  - {name: merge-by-ldb16, source: silent.S, entry: merge_by_ldb16, <<: *halves}
  - {name: before-and-after, source: silent.S, entry: before_and_after}
  - {name: two-runs, source: silent.S, entry: two_runs}
  - {name: warming-up, source: silent.S, entry: warming_up}
  - {name: idle-steps, source: silent.S, entry: idle_steps, workers: all}
  - {name: steps-after-sync, source: silent.S, entry: steps_after_sync}
  - {name: shared-clearing, source: silent.S, entry: shared_clearing}
  - {name: read-ahead-in-place, source: silent.S, entry: read_ahead_in_place, workers: all,
     fields: [*x, {<<: *y, role: inout, overread: 4}],
     inputs: {x: [1, 2, 3, 4], y: [0.5, 1, 1.5, 2]}}
