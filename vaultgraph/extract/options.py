"""Defines the options that an extractor gets along with a file's bytes."""

from dataclasses import dataclass, field

from vaultgraph.limits import Limits


@dataclass(frozen=True, slots=True)
class Options:
    # Off in the first pass: an extractor that could use OCR then sets `Facts.wants_ocr`.
    ocr: bool = False
    # The format's variant that the registry chose, such as a programming language.
    dialect: str = ""
    limits: Limits = field(default_factory=Limits)
