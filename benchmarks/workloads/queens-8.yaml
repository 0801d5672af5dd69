kind: queens
board: 8
source: OEIS A000170
expect: {solutions: 92, distinct: 12}
