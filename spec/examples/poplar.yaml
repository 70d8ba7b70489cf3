# Poplar C++ vertices, run as they are. docs/poplar.md walks through this file.
suite: poplar
tests:
  # Roles, types, alignment and workers come from the class.
  - name: scale
    codelet: custom
    source: poplar/Scale.cpp
    class: example::Scale<$type>
    matrix: {type: [float, half]}
    fields:
      - {name: factor}
      - {name: data, rows: [3, 1]}
    inputs: {factor: [1.5], data: [[1, 2, 3], [-4]]}
    expect: {data: [[1.5, 3, 4.5], [-6]]}

  # The vertex spans two files and calls std::exp. Its last bits depend on the host's libm, so it
  # has a tolerance and no golden line.
  - &squash
    name: squash-float
    codelet: custom
    source: [poplar/Squash.cpp, poplar/Activation.cpp]
    class: example::Squash<float>
    defines: {N: 25}
    reference: squash_float
    reference-source: poplar/reference.c
    tolerance: {abs: 1e-6}
    golden: false
    fields:
      - {name: in, shape: 25, range: [-4, 4]}
      - {name: out, shape: 25}
      - {name: gain, value: 0.5}

  - <<: *squash
    name: squash-half
    class: example::Squash<half>
    reference: squash_half
    tolerance: {ulp: 1, abs: 2e-7} # near 0, each rounding of a subnormal counts
    allow: {worker-race: the portable path gives the two halves of a word to different workers}
