title: Two stars in each row and column, none touching
source: made up for puzzlec
kind: queens
board: 8
pieces: king
per_row: 2
per_column: 2
expect: {solutions: 2, distinct: 1}
