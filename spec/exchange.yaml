# Dynamic lookups, multicasts and hand-written rows. docs/exchange.md explains the keys.
defaults: {codelet: exchange}
tests:
  # The rows change shape at 52 and 53 words (receiver), and at 6 and 65 (sender).
  - name: lookup
    matrix:
      count: [1, 2, 5, 6, 51, 52, 53, 64, 65, 512, 4148]
      route:
        - {sender: 0, receiver: 1286}   # direction 1, a receiver in the chip's first row
        - {sender: 1471, receiver: 44}  # direction 1, in its last row
        - {sender: 736, receiver: 0}    # direction 2, first row
        - {sender: 736, receiver: 100}  # direction 2, fifth row
        - {sender: 782, receiver: 44}   # direction 2, last row

  - name: every-receiver
    receiver: each
    matrix: {sender: [0, 782], count: [3, 52]}

  - name: many-senders
    senders: [0, 5, 736, 782, 1471]
    receiver: 100
    iterations: 10
    matrix: {count: [3, 52, 65]}

  - name: multicast
    sender: 736
    receivers: [0, 44, 737, 900, 1286]
    matrix: {count: [1, 51, 52, 53, 65, 4148]}

  - name: ipu21
    device: ipu21

  # Each run has other data, so nothing that an earlier run left behind can pass.
  - name: fresh-nonce
    senders: [0, 782]
    count: 65
    nonce: random

  - name: plan-file
    plan: plans/0-1286.txt

  - name: text-plan-file
    plan: plans/text-0-1286.txt

  - name: tight-layout
    receiver: 100
    count: 60
    plan: plans/tight-0-100.txt

  - name: sender-a-cycle-early
    plan:
      sender: [0x41800003, 0x40a00085, 0x78400001, 0x43a00000, 0, 0, 0, 0, 0]
      receiver: [1, 0x41800003, 0x641c0000, 0x64008640, 0x61800000, 0x40a00007, 0x43a00000, 0, 0]
    expect: {finding: exchange-fault}

  # Tile 0 takes two messages without a gap, and each pointer is set on its first store's cycle.
  - name: back-to-back
    rows:
      - {tile: 5, outgoing-base: 0x60000, words: "sync 3; delay 24; send 2, 0, 1; br $m10"}
      - {tile: 6, outgoing-base: 0x60000, words: "sync 3; delay 25; send 1, 0, 1; br $m10"}
      - tile: 0
        words: |
          sync 3
          delayxpic 0, mux 130          # cycle 1: tile 5
          delayxpic 2, mux 192          # cycle 4: tile 6
          delayxpic 1, mux 0x640        # cycle 6: neutral
          delaypic 46, pointer 0x14000  # cycle 53: the address 0x50000
          delaypic 2, pointer 0x15000   # cycle 56: 0x54000
          delay 6
          br $m10
    buffers:
      - {name: a, tile: 5, address: 0x60000, words: 3}
      - {name: b, tile: 6, address: 0x60000, words: 2}
      - {name: first, tile: 0, address: 0x50000, words: 3}
      - {name: second, tile: 0, address: 0x54000, words: 2}
    inputs: {a: [11, 12, 13], b: [21, 22]}
    expect: {first: [11, 12, 13], second: [21, 22]}

  # The standard 52-word body sets its pointer a cycle early. Twice in a row, that puts the first
  # message's last word into the second buffer, as it does on hardware.
  - name: back-to-back-52
    rows:
      - {tile: 5, outgoing-base: 0x60000, words: "sync 3; delay 136; send 51, 0, 1; br $m10"}
      - {tile: 6, outgoing-base: 0x60000, words: "sync 3; delay 186; send 51, 0, 1; br $m10"}
      - tile: 0
        words: |
          sync 3
          delayxpic 112, mux 130
          delaypic 50, pointer 0x14000
          delayxpic 0, mux 192
          delaypic 50, pointer 0x15000
          delayxpic 0, mux 0x640
          delay 56
          br $m10
    buffers:
      - {name: a, tile: 5, address: 0x60000, words: 52}
      - {name: b, tile: 6, address: 0x60000, words: 52}
      - {name: first, tile: 0, address: 0x50000, words: 52}
      - {name: second, tile: 0, address: 0x54000, words: 64}
    expect: {finding: exchange-fault}

  # Tiles 0 and 1 both take four 64-bit words, with a gap in the source. The caller runs the barrier.
  - name: paired
    rows:
      - {tile: 5, outgoing-base: 0x60000, words: "delay 24; send 1, 0, 5; sendoff 1, 1, 5; br $m10"}
      - tile: 0
        words: |
          delayxpic 0, muxpair 130
          delayxpic 3, muxpair 0x640
          delaypic 46, format 1
          delaypic 1, pointer 0x14000
          delaypic 1, format 0
          delay 6
          br $m10
      - tile: 1
        words: |
          delaypic 51, format 1
          delaypic 1, pointer 0x15000
          delaypic 1, format 0
          delay 6
          br $m10
    buffers:
      - {name: src, tile: 5, address: 0x60000, words: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}
      - {name: a, tile: 0, address: 0x50000}
      - {name: b, tile: 1, address: 0x54000}
    expect: {a: [1, 2, 3, 4, 7, 8, 9, 10], b: [1, 2, 3, 4, 7, 8, 9, 10]}
