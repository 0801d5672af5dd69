title: A maze with one way through
source: made up for puzzlec
kind: maze
board: |
  S..#.......
  ##.#.###.#.
  ...#...#.#.
  .#####.#.##
  .....#.#...
  .###.#.###.
  ...#...#..G
expect: {solutions: 1, distinct: 1}
