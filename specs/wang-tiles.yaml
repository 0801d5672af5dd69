title: Six Wang tiles on a torus
source: made up for puzzlec
kind: tiles
board: 3x3
wrap: true
rotate: false
copies: any
tiles: [rgrg, rbgb, gbrg, ggrb, rggb, gbgg]
expect: {solutions: 25, distinct: 25}
