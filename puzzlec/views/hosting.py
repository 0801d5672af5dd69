"""The view of a kind that takes `rules`. Few specs have any, so their code is imported late."""

from typing import TYPE_CHECKING, Any

from puzzlec.compiler.kind import Kind, Lowering
from puzzlec.compiler.kinds.logic.added import has_rules
from puzzlec.drawing.painter import BoardPainter, K
from puzzlec.drawing.scene import Picture, Shape
from puzzlec.teaching.words import Words
from puzzlec.views import View

if TYPE_CHECKING:
    from puzzlec.views.logic.drawing import Drawing


class HostPainter(BoardPainter[K]):
    def paths(self) -> list[Shape]:
        """The spec's `paths`, as a logic puzzle shows them by default."""
        drawing = self._drawing()
        return [*drawing.along(), *drawing.between()] if drawing else []

    def legend(self) -> list[Picture]:
        drawing = self._drawing()
        return drawing.legend() if drawing else []

    def _drawing(self) -> "Drawing | None":
        kind: Any = self.kind
        if not kind.keys.paths:
            return None
        from puzzlec.compiler.kinds.logic.keys import LookKeys
        from puzzlec.views.logic.drawing import Drawing
        from puzzlec.views.logic.frame import Frame

        drawing = Drawing(kind.rules.puzzle, LookKeys())
        drawing.frame = Frame(self.mesh.origin - self.unit * (0.5 + 0.5j), self.unit)
        return drawing


class HostView(View):
    @classmethod
    def words_of(cls, kind: Kind[Any], lowering: Lowering) -> Words[Any]:
        if not has_rules(kind.keys):
            return cls.words(kind, lowering)
        from puzzlec.views.logic.rules import under_rules

        return under_rules(cls.words)(kind, lowering)
