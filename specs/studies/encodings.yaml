# Run it with: puzzlec bench encodings --out encodings
title: Backtracking against SAT encodings and CSP, on queens and edge matching
task: count
backends:
  - backtrack
  - sat:amo=pairwise
  - sat:amo=sequential
  - sat:amo=bitwise
  - csp
timeout: 3
memory: 2G
specs:
  - name: queens
    spec: queens-8
    set: {board: [6..12, 14, 16]}
  - name: edge matching
    generate: framed
    set: {size: 3..7, seed: 1..2}
