title: Dominoes on a 6x6 board without two opposite corners
source: after Max Black, Critical Thinking, 1946
kind: packing
board: 6
holes: [[0, 0], [5, 5]]
pieces: dominoes
copies: any
expect: {solutions: 0, distinct: 0}
