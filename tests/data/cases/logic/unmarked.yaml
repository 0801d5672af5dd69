# The marked pairs are free, whichever way they are written, and a leap marks nothing.
# That leaves two chains of three cells that alternate, each in two ways.
kind: logic
cells: [a, b]
board: 2x3
paths: {p: [[[1, 0], [0, 0]], [[0, 0], [0, 2]]], q: [[[0, 1], [1, 1]], [[0, 2], [1, 2]]]}
rules: [{each: {unmarked: [p, q]}, distinct: value}]
expect: {solutions: 4, distinct: 4}
