kind: packing
board: 4x15
pieces: pentominoes
source: Polyform Puzzler
expect: {solutions: 1472, distinct: 368}
