"""A learner turns a sample into a predictor, which holds no rows. Validation can therefore repeat any of them."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from typing import NamedTuple

from ..data.rows import Rows
from ..data.sample import Sample
from ..data.table import Table
from ..data.words import Words
from ..stats.arrays import Floats, Mask
from .scales import Scale

# Each column that is read, with the rows that are left out for lacking it.
Gaps = Mapping[Hashable, Mask | None]


class Predictor(ABC):
    """A frozen rule that gives any row a score."""

    @property
    @abstractmethod
    def scale(self) -> Scale: ...

    @abstractmethod
    def gaps(self, table: Table) -> Gaps: ...

    @abstractmethod
    def score(self, table: Table, rows: Rows) -> Floats: ...

    @abstractmethod
    def name(self, words: Words) -> str: ...


class Refit(NamedTuple):
    """A predictor learned from a resample, with its score for every row, drawn or not."""

    predictor: Predictor
    scores: Floats
    separated: bool = False
    lost_level: bool = False


class Trainer(ABC):
    """A learner that has prepared one sample's rows, so that each resample of them is quick."""

    @abstractmethod
    def refit(self, resample: Sample) -> Refit: ...


class Learner(ABC):
    @property
    @abstractmethod
    def steps(self) -> tuple[str, ...]:
        """What it learns from the outcome, in words; nothing for a score that is taken as it is."""

    @property
    def is_tuned(self) -> bool:
        """Whether it selects or shrinks by the outcome, after which classical tests no longer hold."""
        return False

    @abstractmethod
    def gaps(self, table: Table) -> Gaps: ...

    @abstractmethod
    def fit(self, sample: Sample, like: Predictor | None = None) -> Predictor:
        """With `like`, keep that predictor's selection, and only estimate again."""

    def fit_and_score(self, sample: Sample, like: Predictor | None = None) -> tuple[Predictor, Floats | None]:
        """`fit`, with the sample's scores if they would be costly to compute again."""
        return self.fit(sample, like), None

    @abstractmethod
    def trainer(self, sample: Sample, near: Predictor) -> Trainer:
        """`near` is this learner's fit of `sample`, from which refits can start."""
