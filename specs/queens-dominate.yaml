title: The fewest queens that guard a 5x5 board
source: OEIS A002564, A002563
kind: queens
board: 5
pieces: {queen: fewest}
peaceful: false
dominate: true
expect: {solutions: 186, distinct: 37}
