title: Knuth's first example of exact cover
source: Donald Knuth, Dancing Links, 2000
kind: cover
items: [A, B, C, D, E, F, G]
options: [C E F, A D G, B C F, A D, B G, D E G]
expect: {solutions: 1, distinct: 1}
