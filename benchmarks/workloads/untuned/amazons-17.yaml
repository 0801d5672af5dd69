kind: queens
board: 17
pieces: amazon
source: OEIS A051223
expect: {solutions: 1330622}
