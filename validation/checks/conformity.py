"""The contract that a measure or a summary keeps, a named property at a time."""

import re

import numpy as np
from numpy.typing import ArrayLike

from metafeatures.catalogue import groups

from ..trials.examination import is_name
from . import inside
from .candidate import Candidate
from .fairness import no_fitted_numbers
from .runner import Failed
from .source import require_allowed_imports
from .watching import Observation

OWN_IMPORTS = [
    f"metafeatures.{name}"
    for name in (
        *("arrays", "dataset", "errors", "limits", "shared"),
        *("Dataset", "InputError", "Undefined", "Vector", "measure", "summary"),
    )
]
RANGE_TOLERANCE = 1e-9


def name_problem(name: str) -> str | None:
    """Why a measure or summary cannot have this name, if it cannot."""
    if not is_name(name):
        return f"{name!r} is not a lower-case Python name of at most 64 characters."
    if name.replace("_", "-") in {"all", "curated", "relative", "standard", *groups()}:
        return f"{name!r} is the name of a set of measures."
    return None


def syntax(candidate: Candidate) -> str:
    candidate.source.parse()
    return "It is valid Python."


def imports(candidate: Candidate) -> str:
    return require_allowed_imports(candidate.source, OWN_IMPORTS)


def importable(candidate: Candidate) -> str:
    return f"It imports in {candidate.loading.seconds:.2f} s."


def one_definition(candidate: Candidate) -> str:
    if len(candidate.declarations) != 1:
        found = ", ".join(each.name for each in candidate.declarations) or "no measure or summary"
        remedy = "Decorate exactly one function with @measure or @summary."
        raise Failed(f"The file defines {found}.", remedy, fatal=True)
    return f"It defines one {candidate.declared.subject}."


def name(candidate: Candidate) -> str:
    declared = candidate.declared
    if problem := name_problem(candidate.name):
        raise Failed(problem, "Rename the file and the function, as in majority_share.")
    if declared.name != candidate.name:
        seen = f"The function is {declared.name}, but the file is {candidate.name}.py."
        raise Failed(seen, "Give them the same name.", line=declared.line)
    return "The function is named as its file."


def signature(candidate: Candidate) -> str:
    declared = candidate.declared
    first = "data: Dataset" if declared.subject == "measure" else "values: Vector"
    remedy = f"Write `def {declared.name}({first}, *, k: int = 5) -> float`, or `-> np.ndarray`."
    if not declared.parameters or not declared.parameters[0].is_positional:
        raise Failed("It takes no positional argument.", remedy, line=declared.line, fatal=True)
    for parameter in declared.parameters[1:]:
        if not (parameter.is_keyword_only and parameter.has_default):
            seen = f"The hyperparameter {parameter.name} must be keyword-only, with a default."
            raise Failed(seen, remedy, line=declared.line, fatal=not parameter.has_default)
    bare = [parameter.name for parameter in declared.parameters if not parameter.is_annotated]
    if bare or declared.is_vector is None:
        seen = f"There is no annotation on {', '.join(bare) or 'the result'}."
        raise Failed(seen, remedy, line=declared.line)
    return f"It returns {'a vector' if declared.is_vector else 'a number'}."


def docstring(candidate: Candidate) -> str:
    declared = candidate.declared
    if not declared.definition:
        remedy = "Start the function's docstring with what it computes."
        raise Failed("There is no definition.", remedy, line=declared.line)
    if not any(declared.name in example for example in declared.examples):
        remedy = f"Add `>>> {declared.name}(...)` with a result that a reader can check by hand."
        raise Failed(
            "The docstring has no well-formed example that calls it.", remedy, line=declared.line
        )
    return "It has a definition and an example."


def no_crash(candidate: Candidate) -> str:
    for probe, seen in candidate.observations.items():
        if not _wrote_to_input(seen):
            require_no_error(seen, probe)
    return f"It ran on {len(candidate.probes)} inputs, awkward ones included."


def input_unchanged(candidate: Candidate) -> str:
    remedy = "Work on a copy: other measures read the same data."
    for probe, seen in candidate.observations.items():
        if _wrote_to_input(seen):
            what = f'On "{probe}" it wrote to a read-only array ({seen.error}).'
            raise Failed(what, remedy, line=seen.line)
        if seen.changed:
            raise Failed(f'On "{probe}" it changed {seen.changed}.', remedy)
    return "It leaves its input as it was."


def output(candidate: Candidate) -> str:
    declared, observations = candidate.declared, candidate.observations
    returned = {probe: seen.value for probe, seen in observations.items() if seen.value}
    promised = "a 1-D array" if declared.is_vector else "a number"
    remedy = f"Return {promised}, as annotated, or raise Undefined with the reason."
    for probe, (type_name, numbers, n_rows) in returned.items():
        if numbers is None:
            raise Failed(f'On "{probe}" it returned a {type_name}, not real numbers.', remedy)
        if declared.is_vector is not None and numbers.ndim != declared.is_vector:
            what = f"shape {numbers.shape}" if numbers.ndim else "a number"
            raise Failed(f'On "{probe}" it returned {what}.', remedy)
        if declared.per_row and numbers.shape != (n_rows,):
            what = f'On "{probe}" it returned shape {numbers.shape} for {n_rows} rows.'
            raise Failed(what, "Return an element for each row, or drop per_row=True.")
        require_in_range(numbers, declared, probe)
    if declared.subject == "summary" and len({r.numbers.size for r in returned.values()}) > 1:
        what = "The number of its outputs depends on the input."
        raise Failed(what, "Always return as many numbers, so that columns are stable.")
    defined = sum(np.isfinite(result.numbers).any() for result in returned.values())
    if not defined and not any(seen.error for seen in observations.values()):
        raise Failed("It gave no number on any input.", "Define it for ordinary inputs.")
    return f"It gave {promised} in its range on {defined} of {len(observations)} inputs."


def silent(candidate: Candidate) -> str:
    for when, seen in candidate.everything_seen():
        if seen.printed:
            remedy = "Remove the printing: it would end up in users' results."
            raise Failed(f"{when} it printed {seen.printed!r}.", remedy)
    return "It prints nothing."


def example(candidate: Candidate) -> str:
    line = candidate.declared.line
    if not candidate.declared.examples:
        raise Failed("There is no example to run.", "Add one to the docstring.", line=line)
    seen = candidate.child.call(inside.run_example, candidate.source, "In the example")
    if problem := seen.error or seen.value:
        raise Failed(f"{problem}.", "Work the example by hand, and mend it or the code.", line=line)
    return "The example gives what it says."


def require_no_error(seen: Observation, where: str, *, fatal: bool = False) -> None:
    """Fail `no_crash` if the call raised."""
    if seen.error:
        remedy = 'Handle this input. If there is no value for it, raise Undefined("the reason").'
        what = f'On "{where}" it raised {seen.error}'
        raise Failed(what, remedy, line=seen.line, fatal=fatal, check="no_crash")


def require_in_range(
    numbers: ArrayLike, declared: inside.Declaration, where: str, *, fatal: bool = False
) -> None:
    """Fail `output` if a finite number is outside the declared range."""
    (low, high), values = declared.range, np.ravel(numbers)
    values = values[np.isfinite(values)]
    outside = values[(values < low - RANGE_TOLERANCE) | (values > high + RANGE_TOLERANCE)]
    if len(outside):
        what = f'On "{where}" it gave {outside[0]:.10g}, outside its range, {low:g} to {high:g}.'
        remedy = "Mend the code, or the range that @measure declares."
        raise Failed(what, remedy, fatal=fatal, check="output")


def _wrote_to_input(seen: Observation) -> bool:
    return bool(re.search("read-?only", seen.error or ""))


CONFORMITY = (
    *(syntax, imports, no_fitted_numbers, importable, one_definition, name, signature, docstring),
    *(no_crash, input_unchanged, output, silent, example),
)
