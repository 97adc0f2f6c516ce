"""Pairs of words in which one obviously marks the event, or whose case carries no meaning."""

# The Greek letters are meant.
# ruff: noqa: RUF001

# The rest of a column whose cases the user has listed.
ANY_OTHER = "any other"


def _pairs(text: str) -> list[tuple[str, str]]:
    halves = (pair.partition("/") for pair in text.split())
    return [(first, second) for first, _, second in halves]


# Each is affirmative/negative, in lower case and without accents.
ANSWERS = _pairs(
    """
    yes/no y/n true/false t/f checked/unchecked ticked/unticked selected/unselected
    ja/nein ja/nee ja/neen ja/nej ja/nei j/n oui/non o/n si/no sim/nao s/n kylla/ei jah/ei
    tak/nie ano/ne ano/nie da/ne da/nu taip/ne ja/ne igen/nem evet/hayir
    да/нет да/не так/ні ναι/οχι
    wahr/falsch vrai/faux verdadero/falso vero/falso verdadeiro/falso waar/onwaar
    """
)
FINDINGS = _pairs(
    """
    positive/negative pos/neg +/- positiv/negativ positif/negatif positivo/negativo positief/negatief
    case/control cases/controls patient/control patients/controls disease/control
    dead/alive died/survived died/alive death/survival deceased/alive deceased/living event/censored
    present/absent presence/absence presente/ausente presente/assente detected/undetected
    abnormal/normal disease/healthy diseased/healthy sick/healthy malignant/benign
    exposed/unexposed affected/unaffected infected/uninfected treated/untreated
    """
)
SEXES = _pairs("male/female m/f man/woman men/women")

YES_NO = frozenset([*ANSWERS, *FINDINGS])
ALL_PAIRS = YES_NO | frozenset(SEXES)

# What a form saves for a ticked box, where it saves nothing for an unticked one.
TICKS = frozenset({"x", "✓", "✔", "on", "present", "+"} | {yes for yes, _ in ANSWERS if len(yes) > 1} | {"y"})
