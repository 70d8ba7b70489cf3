# The cases of the runs beside this folder. Neither they nor this file ever change.
suite: faults
x-copy: &copy
  codelet: custom
  source: faults.c
  entry: copy
  workers: 3
  inputs: {x: [1, 2, 3]}
  expect: {y: [1, 2, 3]}
  fields:
    - {name: x, role: in, type: int, shape: 3}
    - {name: y, role: out, type: int, shape: 3}
    - {name: fault, type: uint, value: $fault}
tests:
  - {name: cast, codelet: cast, vertex: Cast1D, size: 4, matrix: {from: [half, float], to: [int, uchar]}}
  - {name: slow, codelet: cast, vertex: Cast1D, size: 4, from: int, to: half, expect: {max-cycles: 1}}
  - {<<: *copy, name: copy, matrix: {fault: 0..2}}
  - {<<: *copy, name: allowed, matrix: {fault: [3]}, allow: {worker-race: an example}}
  - {name: multicast, codelet: exchange, sender: 0, receivers: [4, 5], count: 2, iterations: 1}
