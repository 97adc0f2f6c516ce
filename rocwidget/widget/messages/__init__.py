"""All that the browser sends to the kernel: a class for each kind of message, which says what it does."""

from . import columns, curves, cutoff, questions, study
from .base import KINDS, Change, Command, Context, Message, Question, read_message

__all__ = [
    "KINDS",
    "Change",
    "Command",
    "Context",
    "Message",
    "Question",
    "columns",
    "curves",
    "cutoff",
    "questions",
    "read_message",
    "study",
]
