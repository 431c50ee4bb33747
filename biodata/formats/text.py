"""Links and their explanations, laid out to be read in a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from biodata.document import Annotation, Document
from biodata.explanation import Reason

REASONS_SHOWN, REASONS_AGAINST_RUNNER_UP = 6, 2


def write(documents: Iterable[Document], out: IO[str]) -> None:
    for document in documents:
        count = len(document.genes)
        lines = [f"{document.id}: {count or 'no'} link{'s' * (count != 1)}"]
        for link in document.genes:
            lines += _link(link)
        # A user's text must not move the terminal's cursor.
        out.writelines("".join(filter(str.isprintable, line)) + "\n" for line in [*lines, ""])


def _link(link: Annotation) -> Iterator[str]:
    gene = f"{link.details.get('symbol', '')} ({', '.join(map(str, link.ids))})".lstrip()
    sure = f", probability {link.details['probability']}" if "probability" in link.details else ""
    if "taxon" in link.details:
        gene += f", taxon {link.details['taxon']}"
    if link.explanation:
        yield ""
    yield f"  {link.start}-{link.end}  {' '.join(link.text.split())} -> {gene}{sure}"
    if link.explanation:
        reasons = link.explanation.reasons
        yield from _reasons(reasons[:REASONS_SHOWN], indent=4)
        if rest := reasons[REASONS_SHOWN:]:
            yield f"    {sum(reason.effect for reason in rest):+6.2f}  {len(rest)} more"
        for other in link.explanation.runners_up:
            yield f"    rather than {other}"
            yield from _reasons(other.reasons[:REASONS_AGAINST_RUNNER_UP], indent=6)


def _reasons(reasons: Sequence[Reason], indent: int) -> Iterator[str]:
    for reason in reasons:
        yield f"{'':{indent}}{reason.effect:+6.2f}  {reason.set}: {reason.formula}"
        yield f"{'':{indent + 10}}{'; '.join(map(str, reason.weights))}"
