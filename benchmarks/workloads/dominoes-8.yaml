kind: packing
board: 8
pieces: dominoes
copies: any
source: OEIS A004003
expect: {solutions: 12988816}
