"""`puzzlec solve`."""

from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from puzzlec import files
from puzzlec.cli import flags, replies
from puzzlec.cli.commands import draw
from puzzlec.cli.console import as_json, encodable, note, say, unbroken
from puzzlec.cli.failures import EXHAUSTED
from puzzlec.cli.flags import Asked, flag, takes
from puzzlec.cli.replies import EXIT, Reply
from puzzlec.cli.series import Series, series_of
from puzzlec.compiler.errors import UsageError, plural
from puzzlec.compiler.kind import Data
from puzzlec.job import NOT_UNIFORM, Job
from puzzlec.job.request import Unfinished
from puzzlec.puzzle import Puzzle, Solution, spec_of

if TYPE_CHECKING:
    from puzzlec.drawing.output import Album


@takes(
    flag("--all", "Print every solution."),
    flag("--limit N", "Print up to N solutions.", type=int),
    flag("--random", "Pick one at random, each as likely as any other."),
    flag("--out FILE", "Write the solutions to a file.", type=Path),
    flag("--draw FILE", "Also draw the solutions: .svg, .png, .html or .pdf."),
    *flags.SEARCH,
)
def solve(asked: Asked) -> int:
    """Print the first solution, or more as they are found.

    Examples:
      puzzlec solve four-cards --all --distinct
      puzzlec solve queens-8 --backend sat --limit 3 --format json
      puzzlec solve pentominoes-6x10 --random --seed 7
      puzzlec solve queens-8 --all --distinct --draw queens.svg
      puzzlec solve queens-8 --all --out queens.txt --checkpoint listing.db
    """
    limit = 1 if asked.limit is None and not asked.all else asked.limit
    _refuse_clashes(asked, limit)
    album, request = draw.open_album(asked.draw), replies.request_of(asked)
    listing = _Listing(asked, limit, album)
    if members := series_of(asked):
        with _output(asked) as file:
            series = Series(members, asked.format, file, blocks=True)
            status = series.ask(listing.answer, request)
            series.finish(complete=series.is_finished)
        if album:
            draw.close_series(album, asked, is_whole=not status)
        return status
    try:
        puzzle, job = replies.open_job(asked, asked.specs[0], request)
    except Unfinished:
        if asked.format == "text":
            raise
        tell = say if asked.format == "json" and asked.out is None else note
        tell(as_json({"solutions": [], **replies.unanswered(request, "timeout")}))
        return EXHAUSTED
    with _output(asked) as file:
        reply = Reply(asked.format, file)
        listing.write(puzzle, job, reply)
        reply.finish(complete=not EXIT[job.status])
    status = listing.sum_up(puzzle, job, reply)
    if album and not draw.close_album(album, asked, puzzle, job):
        return EXHAUSTED
    return status


def _refuse_clashes(asked: Asked, limit: int | None) -> None:
    if limit is not None and limit < 1:
        raise UsageError("--limit must be at least 1")
    if asked.random and (asked.all or asked.checkpoint or asked.cluster is not None):
        raise UsageError("--random picks one solution, or --limit N; it is not for a whole listing")
    if asked.checkpoint and (limit or not asked.out):
        raise UsageError(
            "--checkpoint is for a whole listing: use --all --out FILE, and no --limit"
        )
    if asked.cluster is not None and limit:
        raise UsageError("--cluster is for a whole listing: use --all, and no --limit")
    if asked.draw:
        files.refuse_overwriting("--draw", asked.draw, asked.checkpoint)
    if asked.out and asked.out.suffix.casefold() in (".svg", ".png", ".html", ".pdf"):
        note(f"note: --out writes text; for a picture, use --draw {asked.out}")


def _output(asked: Asked) -> AbstractContextManager[files.PartialFile | None]:
    if asked.out is None:
        return nullcontext()
    return closing(files.PartialFile(asked.out, asked.checkpoint, asked.draw))


class _Listing(NamedTuple):
    asked: Asked
    limit: int | None
    album: "Album | None"

    def answer(self, puzzle: Puzzle, job: Job, reply: Reply) -> int:
        self.write(puzzle, job, reply)
        if reply.form == "text" and not job.found:
            reply.row("no solution" if job.status == "complete" else job.status)
        return self.sum_up(puzzle, job, reply)

    def write(self, puzzle: Puzzle, job: Job, reply: Reply) -> None:
        """The solutions; or the best that was found, if the run ended before it had any."""
        form, album, printed = reply.form, self.album, 0
        if album:
            album.begin(spec_of(puzzle))
        is_object = form == "json" or (form == "jsonl" and not reply.is_alone)

        def put(texts: list[str]) -> None:
            nonlocal printed
            # A JSON object must be closed, and agree with its own list, whenever it is cut.
            with unbroken() if is_object else nullcontext():
                if is_object:
                    reply.begin_list("solutions")
                reply.write(_joined(texts, form, first=not printed, is_object=is_object))
                printed += len(texts)

        paint = draw.painter(puzzle) if self.asked.out is None and form == "text" else None
        show = paint or (lambda data: str(Solution(puzzle, data)))

        def shown(batch: list[Data]) -> list[str]:
            if album is not None:
                for data in batch:
                    album.add(data)
            return list(map(show if form == "text" else as_json, batch))

        # Colours and pictures are made from each solution's data. Plain text is far quicker.
        is_plain = album is None and paint is None
        source = job.draws if self.asked.random else job.batches
        batches = source(
            "data" if not is_plain else "text" if form == "text" else "json", self.limit
        )
        with replies.attempting(puzzle, reply), closing(batches):
            for batch in batches:
                put(batch if is_plain else shown(batch))
        if not printed and EXIT[job.status] and (best := job.best()) is not None:
            put(shown([best]))
        job.found = printed
        if is_object:
            reply.begin_list("solutions")
            reply.fields(replies.summary(puzzle, job, stats=self.asked.stats))

    def sum_up(self, puzzle: Puzzle, job: Job, reply: Reply) -> int:
        """On standard error. Returns the exit status."""
        if reply.form == "jsonl" and reply.is_alone:
            note(as_json(replies.summary(puzzle, job, stats=self.asked.stats)))
        elif reply.form == "text":
            if ending := self._ending(job, is_alone=reply.is_alone):
                reply.note(ending)
            replies.report(puzzle, job, reply, counting=False, stats=self.asked.stats)
        return 1 if job.status == "complete" and not job.found else EXIT[job.status]

    def _ending(self, job: Job, *, is_alone: bool) -> str | None:
        if job.uniform is not None:
            return "picked uniformly at random" if job.uniform else NOT_UNIFORM
        if job.status == "complete" and job.found:
            noun = "distinct solution" if job.request.distinct else "solution"
            return f"{plural(job.found, noun)} in all"
        if job.status == "limit" and (is_alone or job.found > 1):
            return f"stopped after {plural(job.found, 'solution')}; there may be more (--all)"
        return "no solution" if job.status == "complete" and is_alone else None


def _joined(texts: list[str], form: str, *, first: bool, is_object: bool) -> str:
    if is_object:
        comma = ",\n" if form == "json" else ", "
        return encodable(("" if first else comma) + comma.join(texts))
    if form == "jsonl":
        return encodable("\n".join([*texts, ""]))
    return ("" if first else "\n") + "\n\n".join(texts) + "\n"
