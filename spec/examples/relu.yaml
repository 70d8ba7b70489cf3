tests:
  - name: half
    codelet: custom
    source: [relu/Relu.S, relu/Relu.cpp]
    class: example::Relu<half>
    matrix: {n: 0..99}
    fields: [{name: in, shape: $n}, {name: out, shape: $n}]
