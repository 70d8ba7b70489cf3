# All 1472 x 1471 ordered pairs of tiles, as one case for each sender. Run it with
# `tilecheck run --nightly spec/exchange-nightly.yaml`.
nightly: true
tests:
  - name: all-pairs
    codelet: exchange
    receiver: each
    matrix: {sender: 0..1471}
