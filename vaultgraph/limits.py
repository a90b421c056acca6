"""Limits how much of one file is read. The defaults are well above the size of ordinary files."""

from dataclasses import dataclass

from vaultgraph.errors import OverLimit


@dataclass(frozen=True, slots=True)
class Limits:
    """The `[limits]` table of `vaultgraph.toml`."""

    file_megabytes: int = 500
    # Replaces `file_megabytes` for recordings and zip containers, which are never loaded whole.
    media_megabytes: int = 20_000
    pages: int = 5000
    megapixels: int = 120
    # What a zip file, such as a DOCX or a Twitter archive, may unpack to.
    unpacked_megabytes: int = 500
    # Levels of elements, lists or objects inside one another.
    nesting: int = 200
    seconds: int = 300
    # For OCR and transcription, which take far longer.
    slow_seconds: int = 4 * 3600

    def check(self, setting: str, amount: float, finding: str) -> None:
        """Raise `OverLimit` if `amount` is too high. `finding` is like "it has 9,000 pages"."""
        if amount > getattr(self, setting):
            raise OverLimit(self.refusal(setting, finding))

    def refusal(self, setting: str, finding: str) -> str:
        limit = getattr(self, setting)
        return f"{finding}, past the limit `{setting} = {limit}` under [limits] in vaultgraph.toml"
