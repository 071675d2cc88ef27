"""An answers file as a flat list of keys, each with the text that follows it.

A YAML parser gives up on the whole file at its first slip, and most pasted arrays are slips. So
a key is recognised wherever it starts, and no open bracket or quote can swallow it.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

_SIMPLE = re.compile(r"( *)(\w[\w.-]*):(?: +([-0-9.,\[\] ]*))?(#.*)?")
_MARGIN = re.compile(r"[\s\u200b\ufeff]*")
_NAME = r"\w[\w .()/^*+·√–－-]{0,99}?|<<"
_KEY = re.compile(
    rf"""(?:- +)?(?:"([^"]{{1,100}})"|'([^']{{1,100}})'|[“‘]?({_NAME})[”’]?)\s*[:：](?:[:：=])?\s*"""
)
_BARE_KEY = re.compile(r"(\w[\w.-]{0,99})(?:\s*[=＝;；]\s*|\s+|(?=[\[(])|$)")
_INNER_KEY = re.compile(r"(\w[\w.-]{0,99})[:：]")
_OPENING = re.compile(r"((?:[&!]\S{1,100} +){0,2})\{\s*")
_BLOCK_TEXT = re.compile(r"((?:[&!]\S+ +){0,2})[|>][-+0-9]{0,2}")
_RULER = re.compile(r"(?:---+|\.\.\.|=======+)\s*(?:#.*)?|(?:```|<<<<<<<|>>>>>>>|%YAML|%TAG).*")
_EXPLICIT_KEY = re.compile(r"^( *)\? +(.{1,100})\n\1:", re.MULTILINE)
QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^']|'')*'"""
_LANDMARK = re.compile(rf"(?<![\\\w\]])(?:{QUOTED})|(?<![A-Za-z])[#＃]|[{{}}]|[,，;]\s*|\s+")
_PROSE = re.compile(
    r"(?!sqrt|sigma|delta|infinity)(?:I |[A-Za-z]{4,}(?:\s|[,.!?]?$)|[ぁ-ん一-龥]{2})"
)


@dataclass(slots=True)
class Field:
    key: str | None  # None for text that belongs to no key
    line: int
    indent: int
    inline: str = ""  # what follows the key on its own line
    below: list[tuple[int, str]] = field(default_factory=list)  # each line's indent and text
    comment: str = ""
    is_block_text: bool = False  # after | or >
    opens_mapping: bool = False  # with {

    @property
    def is_blank(self) -> bool:
        return not self.inline and not self.below


def scan(text: str, is_name: Callable[[str], bool]) -> list[Field]:
    """`is_name` knows the problems and steps, which are keys even where the colon was lost."""
    if "? " in text:
        text = _EXPLICIT_KEY.sub(r"\1\2:\n\1 ", text)
    scanner = _Scanner(is_name)
    for number, line in enumerate(text.split("\n"), 1):
        content = line.lstrip()
        if content and content[0] not in "#＃":
            scanner.read(line, number)
    return scanner.fields


class _Scanner:
    def __init__(self, is_name: Callable[[str], bool]) -> None:
        self.fields = [Field(None, 1, -1)]
        self._is_name = is_name
        self._mappings: list[int] = []  # the indent of each key whose { is open
        self._braces = 0  # open inside a value, as in \frac{1}{2}

    def read(self, line: str, number: int) -> None:
        last = self.fields[-1]
        if not self._mappings and not last.is_block_text and (simple := _SIMPLE.fullmatch(line)):
            margin, key, value, comment = simple.groups("")
            self.fields.append(Field(key, number, len(margin), value.rstrip(), [], comment))
            self._braces = 0
            return
        start = _end(_MARGIN, line, 0)
        indent = len(line[:start].replace("\u3000", "  ").expandtabs(4))
        if last.is_block_text and indent > last.indent:
            last.below.append((indent, re.split(r"\s#", line[start:].rstrip())[0]))
            return
        if _RULER.fullmatch(line, start):
            return
        if line.startswith("--- "):
            start = _end(_MARGIN, line, 4)
        if self._mappings and indent <= self._mappings[0] and _KEY.match(line, start):
            self._mappings.clear()  # Its } was forgotten.
        if not _KEY.match(line, start):
            start = self._without_colon(line, start, number, indent)
        while start < len(line):
            start = self._next_piece(line, start, number, indent)
            indent += 1

    def _without_colon(self, line: str, start: int, number: int, indent: int) -> int:
        """Start a field for `weights = 0.5`, or for a remark, so that it spoils no other answer."""
        last = self.fields[-1]
        if indent > last.indent and last.is_blank and last.key and not self._is_name(last.key):
            indent = last.indent  # below `answers:`, where only keys are expected
        bare = _BARE_KEY.match(line, start)
        if bare and not bare[1][0].isdigit() and self._is_name(bare[1]):
            restates_key = last.is_blank and bare[1] == last.key and indent > last.indent
            is_formula = len(bare[1]) == 1 and indent > last.indent
            if not (restates_key or is_formula):
                self._start(Field(bare[1], number, indent))
                return bare.end()
        if last.key is None and last.is_blank:
            last.line = number
        elif _PROSE.match(line, start) and not last.is_blank and indent <= last.indent:
            self._start(Field(None, number, indent))
        return start

    def _next_piece(self, line: str, start: int, number: int, indent: int) -> int:
        """Take a key, a brace or a stretch of value from `line`, and return where it ends."""
        last = self.fields[-1]
        if line[start] in "#＃":
            if last.line == number:
                last.comment = line[start:]
            return len(line)
        if key := _KEY.match(line, start):
            if self._mappings:
                indent = self._mappings[-1] + 1
            self._start(Field(key[1] or key[2] or key[3], number, indent))
            return key.end()
        if last.is_blank and (opening := _OPENING.match(line, start)):
            after = opening.end()
            if line[after : after + 1] in ("", "#", "}") or _KEY.match(line, after):
                last.inline, last.opens_mapping = opening[1].strip(), True
                self._mappings.append(last.indent)
                return after
        stop, resume = self._end_of_value(line, start)
        value = line[start:stop].rstrip()
        if block := last.is_blank and _BLOCK_TEXT.fullmatch(value):
            last.inline, last.is_block_text = block[1].strip(), True
        elif value and last.line == number and not last.inline:
            last.inline = value
        elif (value and value != ",") or (value and not last.is_blank and not self._mappings):
            last.below.append((indent, value))
        return resume

    def _end_of_value(self, line: str, start: int) -> tuple[int, int]:
        """Where the value stops, and where reading goes on."""
        for mark in _LANDMARK.finditer(line, start):
            sign = mark[0][0]
            if sign in "#＃":
                return mark.start(), mark.start()
            if sign == "{":
                self._braces += 1
            elif sign == "}" and self._braces:
                self._braces -= 1
            elif sign == "}" and self._mappings:
                self._mappings.pop()
                return mark.start(), _end(_MARGIN, line, mark.end())
            elif sign in ",，" and self._mappings and _KEY.match(line, mark.end()):
                return mark.start(), mark.end()
            elif sign not in "\"'}" and (key := _INNER_KEY.match(line, mark.end())):
                if self._is_name(key[1]):  # Two lines were joined.
                    return mark.start(), mark.end()
        return len(line), len(line)

    def _start(self, new: Field) -> None:
        self.fields.append(new)
        self._braces = 0


def _end(pattern: re.Pattern[str], line: str, start: int) -> int:
    match = pattern.match(line, start)
    return match.end() if match else start
