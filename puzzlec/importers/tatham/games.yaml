# How Simon Tatham's games spell their IDs. The key is the game's name in its web address.
#
#   aliases     other names of the game
#   parameters  a pattern for what follows the size, before the colon
#   size        how the size is written, if not as columns x rows; see SIZES in __init__.py
#   refused     why the game cannot be imported
#   layers      the parts of the description, in order, and the keys that the spec gets
#     when        a pattern; the layer is there only if it is found in the parameters
#     code        how the part is spelt; see CODES in descriptions.py
#     into        what it describes; see Board there
#     words       words to replace
#     optional    the description may end before it
#     keys        keys for the spec, in which \1 and \2 are the numbers of the size
#     refused     why such a puzzle cannot be imported

bridges:
  parameters: (i\d+)?(e\d+)?(m[1-4])?L?(d\d)?
  layers:
    - code: digits
      words: {A: "10", B: "11", C: "12", D: "13", E: "14", F: "15", G: "16"}
      keys: {kind: hashi}
    - {when: m1, keys: {width: 1}}
    - {when: m3, keys: {width: 3}}
    - {when: m4, keys: {width: 4}}
    - {when: L, keys: {rules: [{loop: false, say: The bridges close no loop}]}}
dominosa:
  size: dominoes
  parameters: (d\w|a)?
  layers: [{code: bracketed, keys: {kind: dominosa}}]
filling:
  layers: [{code: digits, words: {"0": .}, keys: {kind: fillomino}}]
galaxies:
  layers: [{code: dots, into: points, words: {N: o}, keys: {kind: galaxies}}]
keen:
  size: square
  parameters: (d\w)?m?
  layers:
    - {code: counted gaps, into: regions, keys: {kind: kenken}}
    - {code: operations, into: rooms}
lightup:
  parameters: (b\d+)?(s\d)?r?(d\d)?
  layers: [{code: digits, words: {B: "#"}, keys: {kind: akari}}]
loopy:
  parameters: (t\d+)?(d\w)?
  layers:
    - {when: "t0*[1-9]", refused: has a grid that is not of squares}
    - {code: digits, keys: {kind: slitherlink}}
magnets:
  parameters: (d\w)?S?
  layers:
    - {code: one character, into: all_sides, keys: {kind: magnets}}
    - {code: halves, into: plates}
mines:
  refused: shows its numbers only as it is played
pattern:
  layers:
    - {code: lists, into: headers, words: {.: "0"}, keys: {kind: nonogram}}
    - {code: stones, into: given_stones, words: {"0": white, "1": black}, optional: true}
pearl:
  parameters: (d\w)?n?
  layers: [{code: digits, words: {B: b, W: w}, keys: {kind: masyu}}]
range:
  layers: [{code: numbers, keys: {kind: kuromasu}}]
rect:
  aliases: [rectangles]
  parameters: (e[\d.]+)?a?
  layers: [{code: numbers, keys: {kind: shikaku}}]
singles:
  layers: [{code: one character, keys: {kind: hitori}}]
slant:
  layers: [{code: digits, into: corners, keys: {kind: slant}}]
solo:
  size: boxes
  parameters: "j?x?k?(r[24]|md?[248]|a)?(d\\w)?"
  layers:
    - {when: "^[^k]*$", code: numbers, keys: {kind: sudoku}}
    - {when: k, code: numbers, into: givens, keys: {kind: killer}}
    - {when: "^[^j]*$", keys: {boxes: \1x\2}}
    - {when: j, code: gaps, into: regions, keys: {kind: jigsaw}}
    - {when: "^[^j]*k", code: gaps, into: regions}
    - {when: "^[^j]*k", code: numbers}
    - {when: j.*k, code: gaps, into: cages}
    - when: j.*k
      code: numbers
      into: totals
      keys:
        kind: variant-sudoku
        boxes: none
        rules: [{each: region, distinct: value, say: No digit repeats in a region}]
    - when: x
      keys: {rules: [{each: long diagonal, distinct: value, say: No digit repeats on a long diagonal}]}
tents:
  layers:
    - {code: gaps, into: stones, words: {"1": T}, keys: {kind: tents}}
    - {code: lists, into: headers}
towers:
  size: square
  layers:
    - {code: lists, into: outside, words: {"0": .}, keys: {kind: skyscrapers}}
    - {code: numbers, optional: true}
unequal:
  size: square
  parameters: a?(d\w)?
  layers:
    - {when: ^(?!a), code: pointing, into: greater, keys: {kind: futoshiki}}
    - when: ^a
      code: pointing
      into: adjacent
      keys:
        kind: futoshiki
        look: {paths: {dot: white dot}}
        rules:
          - {each: dot, difference: 1, say: A dot joins consecutive digits}
          - {each: {unmarked: dot}, difference: {not: 1},
             say: Neighbours with no dot are not consecutive}
unruly:
  parameters: u?(d\w)?
  layers:
    - {code: stones, into: stones, keys: {kind: binairo}}
    - when: ^(?!u)  # two rows may be alike, so the genre has too many rules
      keys:
        kind: logic
        boards: even
        cells: 0..1
        rules:
          - {each: [row, column], count: 1, is: half, say: Half of each row and column is ones}
          - {each: 1x3, count: 1, is: 1..2, say: No three in a line are alike}
