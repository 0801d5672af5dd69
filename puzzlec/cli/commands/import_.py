"""`puzzlec import`."""

from pathlib import Path

import puzzlec
from puzzlec import files
from puzzlec.cli import flags
from puzzlec.cli.console import note, say
from puzzlec.cli.flags import Asked, flag, operand, takes
from puzzlec.compiler.errors import UsageError, listed, plural
from puzzlec.compiler.limits import Limits
from puzzlec.importers.formats import FORMATS, is_address


@takes(
    operand("file", "FILE", "A path, - for standard input, an address or a game ID."),
    flag(
        "--from FORMAT[:key=value,...]",
        f"{listed(FORMATS, 'or')}; needed where another puzzle's file could look the same.",
        dest="form",
    ),
    flag("--out DIR", "Write each puzzle to a file in this folder.", type=Path),
    flags.MAX,
)
def import_(asked: Asked) -> None:
    """Turn another program's file into a spec.

    Examples:
      puzzlec import soma.xmpuzzle > soma.yaml
      puzzlec import pieces.txt --from edges:order=nswe | puzzlec count -
      puzzlec import battle.txt --from regions:stars=2
      puzzlec import top95.txt --from sudoku --out top95
      puzzlec import "3x2:2dB" --from tatham:game=lightup
      puzzlec import "https://puzz.link/p?nurikabe/4/3/2l3j" | puzzlec solve -
    """
    file, form, out = asked.file, asked.form, asked.out
    specs = puzzlec.import_specs(file, form, limits=Limits.parse(asked.max))
    if out is None and len(specs) > 1:
        raise UsageError(f"{file} holds {len(specs):,} puzzles; name a folder for them with --out")
    if form is None:
        note(f"note: read as {specs[0].format}")
    for text in dict.fromkeys(text for spec in specs for text in spec.notes):
        note(f"note: {text}")
    if out is None:
        say(specs[0].text, end="")
    else:
        is_file = file != "-" and not is_address(file)
        stem = Path(file.removesuffix(".gz")).stem if is_file else specs[0].format
        _save([spec.text for spec in specs], out, stem)


def _save(texts: list[str], folder: Path, stem: str) -> None:
    digits, paths = len(str(len(texts))), []
    for number, text in enumerate(texts, 1):
        name = f"{stem}-{number:0{digits}}" if len(texts) > 1 else stem
        paths.append(files.write_new(folder / f"{name}.yaml", text))
    names = listed((path.name for path in paths), most=3)
    note(f"wrote {plural(len(texts), 'spec')} to {folder}: {names}")
