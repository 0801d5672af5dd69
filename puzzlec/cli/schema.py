"""`puzzlec schema`."""

import json

from puzzlec.cli.console import say
from puzzlec.compiler.json_schema import json_schema


def command() -> None:
    """Print a JSON Schema of specs, for completion in editors.

    \b
    Examples:
      puzzlec schema > puzzlec.schema.json
    Then start a spec with the line
      # yaml-language-server: $schema=puzzlec.schema.json
    """
    say(json.dumps(json_schema(), indent=2))
