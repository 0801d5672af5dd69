"""Pictures of puzzles and solutions.

A *painter* knows one kind of puzzle and describes it as a scene of shapes and text. The modules
`svg`, `png` and `page` render scenes, and know nothing of puzzles.

    painter = painter_of(puzzle)                       # from `painters`
    svg.document(painter.board())                      # the empty board
    svg.fragment(painter.placement(lowering, option))  # one option, to lay over it
    painter.colours                                    # each label's colour
"""
