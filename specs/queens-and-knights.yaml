title: Three queens and three knights at peace
source: made up for puzzlec
kind: queens
board: 6
pieces: {queen: 3, knight: 3}
expect: {solutions: 176, distinct: 22}
