title: Nine cards with heads and tails
source: made up for puzzlec
kind: tiles
board: 3x3
match: opposite   # cat is a head, -cat its tail
tiles:
  1: [owl, dog, -fox, -cat]
  2: [owl, -cat, -dog, fox]
  3: [dog, owl, -cat, -cat]
  4: [cat, -owl, -dog, cat]
  5: [owl, -cat, -dog, cat]
  6: [-fox, -fox, dog, cat]
  7: [-dog, -owl, cat, cat]
  8: [dog, -dog, -fox, cat]
  9: [fox, dog, -dog, -owl]
expect: {solutions: 4, distinct: 1}
