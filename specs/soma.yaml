title: Piet Hein's Soma cube
source: Polyform Puzzler
kind: packing
board: 3x3x3
pieces: soma
expect: {solutions: 11520, distinct: 240}
