"""What a report must disclose about how an analysis came about."""

from dataclasses import dataclass


@dataclass(frozen=True)
class History:
    """`tried` counts the models ticked in a widget, and is None outside one."""

    tried: int | None = None
    ran_stepwise: bool = False
    validation_problem: str = ""
