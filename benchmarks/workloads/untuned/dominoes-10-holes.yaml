kind: packing
board: 10
holes: [[1, 2], [3, 7], [4, 4], [6, 1], [8, 5], [9, 9]]
pieces: dominoes
copies: any
source: made up; puzzlec and a separate plain program agree
expect: {solutions: 193240656}
