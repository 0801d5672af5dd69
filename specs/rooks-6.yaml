title: Six rooks
source: OEIS A000142, A000903
kind: queens
board: 6
pieces: rook
expect: {solutions: 720, distinct: 115}
