# popnn::CTCRankCandidates and CTCReduceCandidates, alone and chained into a top-k.
suite: ctc
tests:
  # poplibs' sizes. A search has beamwidth * classes candidates, less those that it merged.
  - name: rank-upstream-large
    codelet: ctc-rank
    beamwidth: 5
    matrix: {type: all, candidates: [121, 122, 124, 125], seed: 1..5}

  - name: rank-upstream-small
    codelet: ctc-rank
    candidates: $beamwidth * $classes - $merged
    matrix: {beamwidth: [4, 5], classes: 5..8, merged: [0, 3], seed: 1..5}

  - name: reduce-upstream
    codelet: ctc-reduce
    matrix: {type: all, candidates: 1..5, seed: 1..5}

  # Beams on either side of six workers, and wider than the candidates.
  - name: rank-beamwidths
    codelet: ctc-rank
    matrix: {type: all, candidates: [1, 2, 7, 40], beamwidth: [1, 6, 7, 40]}

  - name: rank-partitions
    codelet: ctc-rank
    candidates: 40
    beamwidth: 12
    matrix:
      type: all
      range:
        - {first: 0, last: 0}
        - {first: 0, last: 1}
        - {first: 0, last: 13}
        - {first: 13, last: 27}
        - {first: 27, last: 40}
        - {first: 39, last: 40}
        - {first: 40, last: 40}

  - name: rank-complete
    codelet: ctc-rank
    candidates: 20
    beamwidth: 4
    matrix: {type: all, complete: [1, 256, 0x80000000]}

  - name: rank-ties-keep-order
    codelet: ctc-rank
    inputs:
      candidateParent: [0, 1, 2, 3, 4, 5, 6]
      candidateBeamProbTotal: [-4, -2, -0.0, -2, -3, 0, -65504]
    expect: {rankedCandidateParent: [2, 5, 1, 3, 4, 0]}
    matrix: {type: all}

  - name: rank-nan-collides
    codelet: ctc-rank
    inputs:
      candidateParent: [1, 2, 3, 4]
      candidateBeamProbTotal: [-1, -3, nan, -2]
    expect: {rankedCandidateParent: [3, 4, 2, 0]}
    matrix: {type: all}

  - name: rank-special-values
    codelet: ctc-rank
    fill: edges
    candidates: 60
    beamwidth: 60
    matrix: {type: all, device: all}

  # Several entries that are not zero: sums wrap, round and overflow.
  - name: reduce-sums
    codelet: ctc-reduce
    matrix: {type: all, fill: [iota, edges], candidates: [2, 3, 400], nanoo: [true, false]}

  - name: top-k
    codelet: ctc-top-k
    candidates: 125
    matrix: {type: all, beamwidth: [1, 5, 16], partitions: [1, 2, 3, 7, 21, 64, 125, 130]}

  - name: top-k-shared-tiles
    codelet: ctc-top-k
    candidates: 40
    beamwidth: 8
    partitions: 9
    matrix: {type: all, tiles: [1, 4]}

  - name: top-k-whole-device
    codelet: ctc-top-k
    candidates: 1500
    beamwidth: 4
    partitions: 1472
    matrix: {type: all}
