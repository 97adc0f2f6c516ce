"""The sets of subjects that tables are about: the study's own, and each table of new data."""

from typing import NamedTuple

from ..analysis.analysis import Analysis, Curve
from ..analysis.overlay import data_phrase
from ..data.sample import Sample

OWN_DATA = "study data"


class Dataset(NamedTuple):
    """`curves` go with their `names`, and the one in focus comes first."""

    name: str
    curves: list[Curve]
    names: list[str]
    is_new: bool = False

    @property
    def sample(self) -> Sample:
        return self.curves[0].scores.sample

    @property
    def subjects(self) -> str:
        return f"{self.sample.size}: {self.sample.class_counts}"

    @property
    def phrase(self) -> str:
        return data_phrase(self.name)

    def titled(self, title: str) -> str:
        return f"{title}, on {self.phrase}" if self.is_new else title


def datasets(analysis: Analysis) -> list[Dataset]:
    curves = sorted(analysis.visible, key=lambda curve: curve is not analysis.current)
    found = [Dataset(OWN_DATA, curves, [curve.name for curve in curves])]
    for new in analysis.new_data:
        if applied := [curve for curve in curves if new.name in curve.on_new_data]:
            on_new = [curve.on_new_data[new.name] for curve in applied]
            found.append(Dataset(new.name, on_new, [curve.name for curve in applied], is_new=True))
    return found


def current_in_each(analysis: Analysis) -> list[Dataset]:
    """The current curve alone, on its own subjects and on each new table."""
    curve = analysis.current
    names = [new.name for new in analysis.new_data if new.name in curve.on_new_data]
    new = [Dataset(name, [curve.on_new_data[name]], [curve.name], is_new=True) for name in names]
    return [Dataset(OWN_DATA, [curve], [curve.name]), *new]
