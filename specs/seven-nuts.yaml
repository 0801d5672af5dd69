title: Seven numbered hexagons
source: Drive Ya Nuts
kind: tiles
grid: hex
board: 2
tiles: [123456, 143652, 146235, 162453, 164253, 165324, 165432]
expect: {solutions: 6, distinct: 1}
