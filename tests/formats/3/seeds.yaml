# The cases of the run beside this file, which has patches and recipes and is never regenerated.
tests:
  - name: t
    codelet: cast
    vertex: Cast2D
    size: [5, 2]
    matrix:
      pair:
        - {from: float, to: half}
        - {from: half, to: uchar}
        - {from: short, to: float}
        - {from: quarter, to: char, device: ipu21}
      fill: [random, iota]
      seed: 1..6
