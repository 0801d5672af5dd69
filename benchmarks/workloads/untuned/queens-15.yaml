kind: queens
board: 15
source: OEIS A000170
expect: {solutions: 2279184}
