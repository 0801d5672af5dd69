kind: packing
board: 8
holes: [[3, 3], [3, 4], [4, 3], [4, 4]]
pieces: pentominoes
source: Dana Scott, 1958
expect: {solutions: 520, distinct: 65}
