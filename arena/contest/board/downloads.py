"""What an entrant needs in order to start: the rules, the manual and the kits."""

import re
import shutil
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from arena.system import bundled
from arena.system.workspace import temporary_workspace
from arena.tools.kits import LANGUAGES, write_kit
from arena.tools.protos import write_protos

_MANUAL = (
    "writing-a-bot",
    "why-it-lost",
    "bot-toml",
    "protocol",
    "stdio",
    "search",
    "fair-play",
    "sandbox",
)


@dataclass(frozen=True)
class Document:
    name: str
    title: str
    html: Markup

    @property
    def path(self) -> str:
        return f"docs/{self.name}.html"

    @property
    def is_rules(self) -> bool:
        return self.name not in _MANUAL


def documents_for(game_id: str, own_rules: str | None) -> list[Document]:
    """Renders the organiser's rules, the game's rules if it has a page, and the manual."""
    pages = {path.stem for path in bundled.DOCS.glob("*.md")}
    names = [name for name in dict.fromkeys([game_id, *_MANUAL]) if name in pages]
    texts = {} if own_rules is None else {"rules": own_rules}
    texts |= {name: (bundled.DOCS / f"{name}.md").read_text(encoding="utf-8") for name in names}
    return [_document(name, text, texts) for name, text in texts.items()]


def _document(name: str, text: str, offered: Collection[str]) -> Document:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    tokens = parser.parse(text)
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            words = re.sub(r"[^\w -]", "", tokens[at + 1].content.lower())
            token.attrSet("id", words.replace(" ", "-"))
        for part in token.children or ():
            if part.type == "link_open":
                _relink(part, offered)
    html = Markup(parser.renderer.render(tokens, parser.options, {}))
    has_title = tokens and tokens[0].type == "heading_open"
    return Document(name, tokens[1].content if has_title else "The contest's rules", html)


def _relink(link: Token, offered: Collection[str]) -> None:
    """A link to a file of the repository that is not on offer becomes plain text."""
    target = str(link.attrs.pop("href"))
    page, mark, anchor = target.partition("#")
    if page.removesuffix(".md") in offered:
        link.attrSet("href", f"{page.removesuffix('.md')}.html{mark}{anchor}")
    elif not page or page.lower().startswith(("https://", "http://", "mailto:")):
        link.attrSet("href", target)


def downloads() -> Iterator[tuple[str, bytes]]:
    with temporary_workspace("kits") as scratch:
        write_protos(scratch / "proto")
        folders = {"proto": "proto"} | {language: f"{language}-bot" for language in LANGUAGES}
        for language in LANGUAGES:
            write_kit(language, scratch / folders[language])
        for name, folder in folders.items():
            shutil.make_archive(str(scratch / name), "zip", scratch, folder)
            yield f"kits/{name}.zip", (scratch / f"{name}.zip").read_bytes()
