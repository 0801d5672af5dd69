title: Six guests at a round table
source: made up for puzzlec
kind: permutation
items: [ann, bob, cy, di, ed, flo]
circle: true
together: [[ann, bob]]
apart: [[cy, di], [ann, ed]]
expect: {solutions: 120, distinct: 10}
