# Two programs across tiles, each judged by numpy. docs/programs.md walks through them.
suite: programs
nightly: true # they need Python, which the default suites do not
defaults: {codelet: program}
tests:
  - name: sum
    source: programs/sum.c
    reference: programs/references.py:total
    matrix: {n: [1, 100, 5000]} # elements on each tile
    tolerance: {rel: 1e-5}
    tensors:
      - {name: x, role: in, type: float, shape: [64, $n], tiles: 0..63, range: [0, 1]}
      - {name: parts, role: scratch, type: float, shape: 64, tiles: 0..63}
      - {name: gathered, role: scratch, type: float, shape: 64, tile: 0}
      - {name: total, role: out, type: float, shape: 1, tile: 0}
    steps:
      - compute:
          - entry: sum
            for: {i: 0..63}
            tile: $i
            fields:
              - {name: from, role: in, of: "x[$i]"}
              - {name: to, role: out, of: "parts[$i]"}
              - {name: n, value: $n}
      - copy: {from: parts, to: gathered}
      - compute:
          - entry: sum
            tile: 0
            fields:
              - {name: from, role: in, of: gathered}
              - {name: to, role: out, of: total}
              - {name: n, value: 64}

  # Each of g * g tiles works out one block of c, whose side is s.
  - name: matrix-product
    reference: programs/references.py:product
    matrix: {g: [1, 2, 4], s: [1, 8]}
    tolerance: {abs: 1e-5}
    tensors:
      - {name: a, role: in, type: float, shape: &whole [$g * $s, $g * $s], tiles: &grid 0..$g * $g - 1, range: [-1, 1]}
      - {name: b, role: in, type: float, shape: *whole, tiles: *grid, range: [-1, 1]}
      - {name: c, role: out, type: float, shape: *whole, tiles: *grid}
      - {name: left, role: scratch, type: float, shape: &blocks [$g, $g, $s, $s], tiles: *grid}
      - {name: right, role: scratch, type: float, shape: *blocks, tiles: *grid}
      - {name: sums, role: scratch, type: float, shape: *blocks, tiles: *grid}
    steps:
      - compute:
          - source: programs/Zero.cpp
            class: Zero
            for: &each {i: 0..$g - 1, j: 0..$g - 1}
            fields: [{name: out, of: "sums[$i, $j]"}]
      - repeat:
          for: {k: 0..$g - 1}
          steps:
            - name: fetch blocks
              copy:
                - {for: *each, from: "a[$i * $s : ($i + 1) * $s, $k * $s : ($k + 1) * $s]", to: "left[$i, $j]"}
                - {for: *each, from: "b[$k * $s : ($k + 1) * $s, $j * $s : ($j + 1) * $s]", to: "right[$i, $j]"}
            - compute:
                - source: programs/multiply_add.S
                  entry: multiply_add
                  workers: all
                  for: *each
                  fields:
                    - {name: left, role: in, of: "left[$i, $j]"}
                    - {name: right, role: in, of: "right[$i, $j]"}
                    - {name: sums, role: inout, of: "sums[$i, $j]"}
                    - {name: side, type: uint, value: $s}
      - copy: {for: *each, from: "sums[$i, $j]", to: "c[$i * $s : ($i + 1) * $s, $j * $s : ($j + 1) * $s]"}
