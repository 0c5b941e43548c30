"""Which cells of a column of text are one label, and which are missing."""

import re
import unicodedata
from collections import Counter, defaultdict

from metafeatures.cells.spelling import Cells, Spelling

REGION_CODE = re.compile(r"[A-Z]{2}|EMEA|APAC|LATAM")
FEW_LABELS = 30
COMMON_LABEL_ROWS = 3


def fold(label: str) -> str:
    """A label without the differences of case, width and a final point."""
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".")


def spelling_of_text(cells: Cells, given: Spelling, notes: list[str]) -> Spelling:
    """The spelling of a column that holds labels. Among region codes, NA is one."""
    if "NA" in cells.texts and "NA" not in given.missing | given.not_missing:
        labels = {text for text in cells.texts if not given.is_missing(text)}
        if labels - {"NO", "OK"} and all(map(REGION_CODE.fullmatch, labels)):
            notes.append(
                f"Kept 'NA' as a label in {cells.name!r}, like its other codes. "
                "If it is missing, set --missing NA."
            )
            return given._replace(not_missing=given.not_missing | {"NA"})
    return given


def read_labels(cells: Cells, spelling: Spelling, notes: list[str]) -> list[str | None]:
    """The label of each distinct cell. A lone misspelling of a common label is that label."""
    missing = spelling.missing_among(cells.texts)
    labels = [None if text in missing else text for text in cells.texts]
    if len(labels) > 2 * FEW_LABELS:
        return labels
    groups: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for label, count in zip(labels, cells.counts, strict=True):
        if label is not None:
            groups[fold(label)][label] += count
    for group in groups.values():
        if len(group) < 2:
            continue
        (common, n_common), *others = group.most_common()
        # In short codes, such as Aa and AA, the case is the meaning.
        if len(common) > 2 and n_common >= COMMON_LABEL_ROWS and others[0][1] == 1:
            labels = [common if label in group else label for label in labels]
            notes.append(f"Read {others[0][0]!r} as {common!r} in {cells.name!r}.")
        else:
            alike = " and ".join(map(repr, sorted(group)))
            notes.append(f"Kept {alike} as different labels in {cells.name!r}.")
    return labels
