"""Pictures of puzzles and solutions.

A *painter* knows one kind of puzzle and describes it as a scene of shapes and text. The modules
`svg` and `png` render scenes, and know nothing of puzzles. The kinds' own painters are in `views`.

    painter = painter_of(spec)                         # from `painter`
    svg.document(painter.board())                      # the empty board
    svg.fragment(painter.placement(lowering, option))  # one option, to lay over it
    painter.colours                                    # each label's colour
"""
