"""All that the kernel sends to the browser. Every number in it is ready-made text, or a place to draw at.

`js/protocol.py` turns these types, and the messages that come back, into the front end's own.
"""

from typing import Any, Literal, NotRequired, TypedDict


class Option(TypedDict):
    value: int | str
    label: str


class Look(TypedDict):
    color: str
    shape: str
    dash: str
    hollow: bool


class ColumnRow(TypedDict):
    """Only what differs from a plain numeric column, as there may be thousands. It never quotes a cell."""

    id: int
    name: str
    aside: NotRequired[str]
    levels: NotRequired[int]
    is_typed: NotRequired[bool]
    reason: NotRequired[str]
    hint: NotRequired[str]


class Screening(TypedDict):
    """In step with `ids`. A rank counts from the best, and a `weak` column fails the false discovery rate."""

    ids: list[int]
    figures: list[str]
    ranks: list[int]
    weak: list[bool]


class Ticks(TypedDict):
    ticked: list[int]
    # What a column is used for, where it is not a plain predictor: by its id, as text.
    roles: dict[str, str]
    barred: list[int]
    categorical: list[int]
    n_with_missing_codes: int
    sort: str


class Horizon(TypedDict):
    value: float
    text: str
    low: float
    high: float


class Export(TypedDict):
    what: str
    label: str
    formats: list[str]


class Header(TypedDict):
    outcomes: list[Option]
    outcome: int
    values: list[str]
    positive: int
    # Whether the outcome is cut in two by the user, whose column menu then chooses the cases.
    is_cut: bool
    horizon: Horizon | None
    question: str
    status: str
    can_impute: bool
    can_pin: bool
    n_ticked: int
    method: str
    exports: list[Export]
    sections: list[Option]


class NamePiece(TypedDict):
    """A piece that another curve's name has too gives way first, when there is no room."""

    text: str
    is_shared: bool


class LegendRow(TypedDict):
    id: int
    name: str
    pieces: list[NamePiece]
    own_name: str
    tags: list[str]
    look: Look
    auc: str
    cross_validated: str
    new_data: str
    itmd: str
    is_current: bool
    is_pin: bool
    is_hidden: bool
    is_aside: bool
    has_own_cutoff: bool


class Legend(TypedDict):
    rows: list[LegendRow]
    is_empty: bool
    has_models: bool
    new_tables: list[str]
    new_table: str | None
    scales: list[Option]
    scale: str


class Thumb(TypedDict):
    place: float
    text: str
    # The cutoff in a single predictor's units, beside its probability.
    in_units: str | None
    condition: str


class Tile(TypedDict):
    label: str
    zone: str
    value: str
    interval: str
    cross_validated: str
    new_data: str
    new_data_note: str


class Counts(TypedDict):
    header: list[str]
    rows: list[list[str]]
    note: str


class Readout(TypedDict):
    low: float
    high: float
    thumbs: list[Thumb]
    is_probability: bool
    # For a model with one numeric predictor: its name, and "≥" or "≤".
    predictor: list[str] | None
    rule: str
    targets: list[str]
    prevalence: str
    prevalence_in_use: str
    tiles: list[Tile]
    counts: Counts


class Cursor(TypedDict):
    """In fractions of the axes. Without `y` it is an upright line."""

    x: float
    y: NotRequired[float]
    color: NotRequired[str]
    shape: NotRequired[str]
    hollow: NotRequired[bool]


class PlotText(TypedDict):
    x: float
    y: float
    text: str
    align: str


class Key(TypedDict):
    text: str
    kind: str
    look: Look


class ColorBar(TypedDict):
    label: str
    ends: list[str]
    stops: list[str]


class Margin(TypedDict):
    top: int
    right: int
    bottom: int
    left: int


class Frame(TypedDict):
    """The HTML around and above one bqplot figure. `colors` say whose each of its marks is."""

    description: str
    margin: Margin
    height: int
    keys: list[Key]
    texts: list[PlotText]
    color_bar: ColorBar | None
    colors: list[str]


class Table(TypedDict):
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str]


class Control(TypedDict):
    """A picker, or without options a box to type in. `name` goes back with the value."""

    name: str
    label: str
    options: list[Option]
    value: int | str


class Tab(TypedDict):
    tabs: list[Option]
    open: str | None
    layout: Literal["none", "one", "two", "wide"]
    controls: list[Control]
    tables: list[Table]
    note: str
    is_pending: bool


class Steps(TypedDict):
    can_undo: bool
    can_redo: bool


class Place(TypedDict):
    """Where a widget was made, so that the browser can offer the work of one that was made there before."""

    widget: str
    table: str
    notebook: str
    cell: str


class Sections(TypedDict):
    """Each is a trait of its own, and is sent only when it changes."""

    columns: list[ColumnRow]
    screening: Screening | None
    ticks: Ticks
    header: Header
    legend: Legend
    readout: Readout | None
    frames: dict[str, Frame]
    cursors: dict[str, list[Cursor]]
    notes: list[str]
    tab: Tab
    steps: Steps
    is_working: bool


class PeculiarValue(TypedDict):
    cell: str | None
    label: str
    reading: Literal["as is", "missing", "number"]
    number: str


class ColumnDetails(TypedDict):
    """What a column's menu shows. It quotes cells, so it is sent only when asked for, and never as state."""

    name: str
    label: str
    hint: str
    uses: list[str]
    is_identifier: bool
    is_numeric: bool
    can_be_categorical: bool
    is_categorical: bool
    levels: list[str]
    reference: str
    is_outcome: bool
    cases: list[str]
    threshold: str
    peculiar: list[PeculiarValue]


class RowChoice(TypedDict):
    """A condition on one column: some of its `levels`, or for a measurement a range."""

    column: int
    levels: list[str]
    chosen: list[str]
    low: str
    high: str


class StudyDetails(TypedDict):
    rows: list[RowChoice]
    held_out: list[RowChoice]
    time: int | None
    horizon: str
    outcome_values: list[str]
    censored: str
    weights: int | None
    groups: list[int]
    impute: bool
    auc_interval: str
    subjects: str


class Hovered(TypedDict):
    x: float
    y: float
    color: str
    lines: list[str]


class Reply(TypedDict, total=False):
    """The answer to a message. `settings` are there whenever the message changed them."""

    ticket: str
    error: str
    notice: str
    progress: float | None
    settings: dict[str, Any]
    filename: str
    code: str
    column: ColumnDetails
    study: StudyDetails
    row_choice: RowChoice
    hovered: Hovered | None
