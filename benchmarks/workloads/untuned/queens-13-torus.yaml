kind: queens
board: 13
wrap: true
source: OEIS A051906
expect: {solutions: 4524}
