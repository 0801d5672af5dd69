kind: packing
board: 2x5x6
pieces: pentominoes
source: Polyform Puzzler
expect: {solutions: 2112, distinct: 264}
