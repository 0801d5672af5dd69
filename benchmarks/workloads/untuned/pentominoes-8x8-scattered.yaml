kind: packing
board: 8
holes: [[0, 2], [2, 7], [4, 3], [7, 6]]
pieces: pentominoes
source: made up; two engines of puzzlec agree
expect: {solutions: 445}
