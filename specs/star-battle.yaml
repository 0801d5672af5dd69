title: Star Battle, one star in each row, column and region
source: made up for puzzlec
kind: queens
pieces: king
per_row: 1
per_column: 1
regions: |
  ABCCCCD
  ABBDEED
  ABDDEED
  ADDDDDD
  DDDDDDD
  FDDDGGD
  FFFDGDD
expect: {solutions: 1, distinct: 1}
