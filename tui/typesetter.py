"""Renders one block of a note as lines of styled text."""

import re
from collections.abc import Mapping

from rich.console import Console, RenderableType
from rich.markdown import Markdown
from rich.rule import Rule
from rich.segment import Segment
from rich.style import Style
from rich.syntax import Syntax
from rich.text import Text
from rich.theme import Theme
from textual.color import Color
from textual.strip import Strip
from vaultgraph_tui.text import safe

from vaultgraph import PageBlock

# Line breaks are kept, as in Obsidian, except those that only wrap a sentence and look ragged.
_WRAPPED = re.compile(r"^([^\n|]{60,}[^\s.:!?])\n(?=[^\W\d][^|\n]*$)", re.MULTILINE)
# Without its hashes, "1. Introduction" would be read as a list.
_NUMBER = re.compile(r"^(\d+(?=[.)] )|(?=[-+>#]|\* ))")


class Typesetter:
    def __init__(self, variables: Mapping[str, str], dark: bool) -> None:
        def colour(name: str) -> str:
            return Color.parse(variables[name]).hex6

        ink, paper = Color.parse(variables["foreground"]), Color.parse(variables["background"])
        self.muted = Style(color=ink.blend(paper, 0.4).hex6)
        self.bar = Style(color=colour("text-accent"))
        tint = paper.blend(Color.parse(variables["warning"]), 0.18).hex6
        self._marked = Style(color=colour("text-warning"), bgcolor=tint, bold=True)
        self._code_theme = "ansi_dark" if dark else "ansi_light"
        link = f"underline {colour('text-primary')}"
        styles = {"link": link, "link_url": link, "code": colour("text-secondary")}
        styles |= {"block_quote": "none", "list": "none", "table.header": "bold"}
        styles |= dict.fromkeys(("item.bullet", "item.number"), colour("text-accent"))
        styles |= dict.fromkeys(("hr", "table.border"), str(self.muted))
        theme = Theme({f"markdown.{name}": style for name, style in styles.items()})
        self._console = Console(theme=theme, color_system="truecolor", legacy_windows=False)

    def lines(self, block: PageBlock, width: int, words: re.Pattern[str] | None) -> list[Strip]:
        options = self._console.options.update(width=width, height=None)
        rows = self._console.render_lines(self._renderable(block), options, pad=False)
        strips = [Strip(map(_sanitized, row)) for row in rows]
        while strips and not strips[0].text.strip():
            del strips[0]
        while strips and not strips[-1].text.strip():
            del strips[-1]
        return [self._highlight(strip, words) for strip in strips] if words else strips

    def _renderable(self, block: PageBlock) -> RenderableType:
        text = block.text
        match block.kind:
            case "code":
                lexer, theme = block.language or "text", self._code_theme
                return Syntax(text, lexer, theme=theme, word_wrap=True, background_color="default")
            case "mark":
                return Rule(Text(text, self.muted), style=self.muted, align="right")
            case "picture":
                return Text(f"▣ {text}", self.muted)
            case "heading":
                title = _NUMBER.sub(r"\1\\", text.lstrip("#").strip())
                return Markdown(title, style=self.bar + Style(bold=True))
        text = _WRAPPED.sub(r"\1 ", text).replace("\n", "  \n")
        # HTML that a person typed is shown as it is; the renderer would drop it.
        text = re.sub(r"^( {0,3})<(?!https?:)", r"\1\\<", text, flags=re.MULTILINE)
        return Markdown(text, code_theme=self._code_theme)

    def _highlight(self, strip: Strip, words: re.Pattern[str]) -> Strip:
        segments = []
        for text, style, _ in strip:
            for at, part in enumerate(words.split(text)):
                marked = (style or Style()) + self._marked if at % 2 else style
                segments += [Segment(part, marked)] if part else []
        return Strip(segments, strip.cell_length)


def word_pattern(words: tuple[str, ...]) -> re.Pattern[str] | None:
    choices = "|".join(map(re.escape, sorted(filter(None, words), key=len, reverse=True)))
    # Scripts without spaces, and identifiers, have words in the middle of other letters.
    return re.compile(rf"(?<![a-z])((?i:{choices}))(?![a-z])") if choices else None


def _sanitized(segment: Segment) -> Segment:
    """Strip escapes and move a link's URL to metadata, so that the terminal never gets it."""
    text, style, _ = segment
    if style and style.link:
        style = style.update_link(None) + Style(meta={"address": style.link})
    if style and style.bgcolor and style.bgcolor.is_default:
        style = style.without_color + Style(color=style.color)
    return Segment(safe(text), style)
