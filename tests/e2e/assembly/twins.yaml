# Every `mended=0` case fails, and its twin passes.
defaults:
  codelet: custom
  golden: false
  defines: {MENDED: $mended}
  matrix: {mended: [0, 1]}
  fields:
    - &x {name: x, role: in, type: float, shape: 4, align: 16}
    - &y {name: y, role: out, type: float, shape: 4, align: 8}
  inputs: {x: [1, 2, 3, 4]}
  expect: {y: [1, 2, 3, 4]}
tests:
  - {name: register-branch, source: unwritten.S, entry: register_branch}
  - {name: flags-branch, source: unwritten.S, entry: flags_branch}
  - {name: register-count, source: unwritten.S, entry: register_count}
  - {name: register-address, source: unwritten.S, entry: register_address}
  - {name: register-output, source: unwritten.S, entry: register_output}
  - {name: register-arithmetic, source: unwritten.S, entry: register_arithmetic, traps: true}
  - {name: stack-branch, source: unwritten.S, entry: stack_branch}
  - {name: scratch-address, source: unwritten.S, entry: scratch_address}
  - {name: scratch-output, source: unwritten.S, entry: scratch_output}
  - {name: scratch-arithmetic, source: unwritten.S, entry: scratch_arithmetic, traps: true}
  - {name: overread-output, source: unwritten.S, entry: overread_output,
     fields: [{<<: *x, overread: 8}, *y]}
  - {name: added-to-output, source: unwritten.S, entry: added_to_output}
  - {name: past-input, source: accesses.S, entry: past_input}
  - {name: past-overread, source: accesses.S, entry: past_overread,
     fields: [{<<: *x, overread: 8}, *y]}
  - {name: past-table, source: accesses.S, entry: past_table}
  - {name: past-output, source: accesses.S, entry: past_output}
  - {name: wrong-neighbour, source: accesses.S, entry: wrong_neighbour,
     fields: [{<<: *x, type: ushort, shape: 3, overread: 2}, {<<: *y, type: ushort, shape: 3}],
     inputs: {x: [1, 2, 3]}, expect: {y: [1, 2, 3]}}
  - {name: store-to-input, source: accesses.S, entry: store_to_input}
  - {name: odd-pair, source: accesses.S, entry: odd_pair}
  - {name: odd-step, source: accesses.S, entry: odd_step}
  - {name: two-writers, source: accesses.S, entry: two_writers, workers: all}
  - {name: early-reader, source: accesses.S, entry: early_reader}
  - {name: raced-step, source: accesses.S, entry: raced_step, workers: all,
     fields: [*x, {<<: *y, role: inout}]}
  - {name: late-step, source: accesses.S, entry: late_step, workers: all}
  - {name: late-clearing, source: accesses.S, entry: late_clearing}
  - {name: wide-clearing, source: accesses.S, entry: wide_clearing}
  - {name: divide-by-zero, source: accesses.S, entry: divide_by_zero, traps: true}
  - {name: load-with-store, source: hardware.S, entry: load_with_store, matrix: {mended: [0]}}
  - {name: load-with-store-apart, source: hardware.S, entry: load_with_store,
     matrix: {mended: [1]}, apart: [x, y]}
  - {name: wide-load, source: hardware.S, entry: wide_load, matrix: {mended: [0]}}
  - {name: wide-load-interleaved, source: hardware.S, entry: wide_load,
     matrix: {mended: [1]}, fields: [{<<: *x, interleaved: true}, *y]}
  - {name: second-load, source: hardware.S, entry: second_load, matrix: {mended: [0]}}
  - {name: second-load-interleaved, source: hardware.S, entry: second_load,
     matrix: {mended: [1]}, fields: [{<<: *x, interleaved: true}, *y]}
  - {name: constant-in-code, source: hardware.S, entry: constant_in_code}
  - {name: solo-in-loop, source: hardware.S, entry: solo_in_loop}
  - {name: branch-in-loop, source: hardware.S, entry: branch_in_loop}
  - {name: jump-to-data, source: hardware.S, entry: jump_to_data}
  - {name: no-exit, source: hardware.S, entry: no_exit}
  - {name: deep-stack, source: conventions.S, entry: deep_stack}
  - {name: past-scratch, source: conventions.S, entry: past_scratch}
  - {name: lost-m9, source: conventions.S, entry: lost_m9}
  - {name: lost-sp, source: conventions.S, entry: lost_sp}
  - {name: lost-fp-control, source: conventions.S, entry: lost_fp_control}
  - {name: no-sync, source: conventions.S, entry: no_sync}
