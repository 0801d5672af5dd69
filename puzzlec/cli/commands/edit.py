"""`puzzlec edit`."""

import puzzlec
from puzzlec.cli.flags import Asked, flag, operand, takes


@takes(
    operand("spec", "[SPEC]", "A path, which may be a new .yaml file, or a gallery name."),
    flag("--no-browser", "Only print the address."),
)
def edit(asked: Asked) -> None:
    """Design a puzzle in the browser, and see at once if it has just one solution.

    The file is written only when you save. Ctrl-C stops the editor.

    Examples:
      puzzlec edit
      puzzlec edit islands.yaml
    """
    puzzlec.edit(asked.spec, browser=not asked.no_browser)
