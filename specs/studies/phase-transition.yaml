# Run it with: puzzlec bench phase-transition --out phase-transition
# With few holes the givens force every cell, and with many almost any guess works.
# For backtracking, the hard squares lie between.
title: Completing Latin squares of order 30, as the holes grow
task: first
backends: [backtrack, sat, csp]
timeout: 5
memory: 2G
specs:
  - name: quasigroup
    generate: quasigroup
    set: {size: 30, holes: [200, 260, 300, 340, 400, 500, 650, 800], seed: 1..3}
