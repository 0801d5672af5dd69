title: Six triangles in a black hexagon
source: made up for puzzlec
kind: tiles
grid: triangle
board: 1
border: black
tiles:
  - red black red
  - red black green
  - green black blue
  - blue black red
  - blue black blue
  - green black green
expect: {solutions: 6, distinct: 1}
