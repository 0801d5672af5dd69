kind: queens
board: 14
source: OEIS A000170
expect: {solutions: 365596, distinct: 45752}
