title: Ten queens that also move as knights
source: OEIS A051223, A051224
kind: queens
board: 10
pieces: amazon
expect: {solutions: 4, distinct: 1}
