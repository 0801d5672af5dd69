kind: packing
board: 5x12
pieces: pentominoes
source: Polyform Puzzler
expect: {solutions: 4040, distinct: 1010}
