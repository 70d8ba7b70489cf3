# The halves of two vertices that are under #ifdef __IPU__, each against its portable half.
# They need clang, so a plain `tilecheck run` leaves them out.
suite: ipu-path
nightly: true
defaults:
  codelet: custom
  source: ipu/Gain.cpp
  path: ipu
tests:
  - name: vectors
    class: example::HalfGain
    matrix: {n: 0..9}
    fields:
      - {name: in, shape: $n, range: [-100, 100]}
      - {name: out, shape: $n}
      - {name: gain, value: 1.5}
  - name: inline-assembly
    class: example::FloatGain
    matrix: {n: [0, 1, 2, 100]}
    fields:
      - {name: in, shape: $n}
      - {name: out, shape: $n}
      - {name: gain, value: 1.5}
