"""Small readers that mark as Moodle and Canvas do. They share no code with the exports."""

import html
import re
import zipfile
from dataclasses import dataclass
from decimal import Decimal
from xml.etree import ElementTree

_NUMBER = r"-?\d+(?:\.\d+)?"


@dataclass
class Gap:
    weight: int
    kind: str
    alternatives: list  # of (share, answer, feedback)

    def mark(self, typed):
        """The share of the first match, and its feedback."""
        for share, answer, feedback in self.alternatives:
            if self.kind == "MULTICHOICE":
                matches = html.unescape(answer) == typed
            else:
                value, margin = map(
                    float, re.fullmatch(f"({_NUMBER}):({_NUMBER})", answer).groups()
                )
                matches = value - margin <= float(typed) <= value + margin
            if matches:
                return share, feedback
        return 0, ""


@dataclass
class Cloze:
    text: str
    gaps: list
    general_feedback: str


def read_moodle(path):
    """The questions, by category."""
    pools = {}
    for question in ElementTree.parse(path).getroot():
        if question.get("type") == "category":
            pool = pools[question.findtext("category/text")] = []
            continue
        text = question.findtext("questiontext/text")
        found = re.findall(r"\{(\d+):([A-Z]+):(.*?)(?<!\\)\}", text)
        gaps = [Gap(int(w), kind, [*map(_alternative, body.split("~"))]) for w, kind, body in found]
        pool.append(Cloze(text, gaps, question.findtext("generalfeedback/text")))
    return pools


def _alternative(text):
    share, answer, feedback = re.fullmatch(r"(=|%0%)(.+?)(?:(?<!&)#(.*))?", text).groups()
    return int(share == "="), html.unescape(answer), html.unescape(feedback or "")


@dataclass
class Item:
    text: str
    ranges: list
    choices: list  # the right ones
    feedback: dict

    def scores(self, typed):
        if not self.ranges:
            return typed in self.choices
        return any(low <= Decimal(str(typed)) <= high for low, high in self.ranges)


def read_canvas(path):
    """The quiz's points, and each group's points and items by its title."""
    with zipfile.ZipFile(path) as archive:
        manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
        quiz = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']")
        needs = quiz.find("{*}dependency").get("identifierref")
        settings = manifest.find(f".//{{*}}resource[@identifier='{needs}']")
        quiz, settings = (
            ElementTree.fromstring(archive.read(each.find("{*}file").get("href")))
            for each in (quiz, settings)
        )
    assert settings.get("identifier") == quiz.find("{*}assessment").get("ident")
    idents = [item.get("ident") for item in quiz.findall(".//{*}item")]
    assert len(set(idents)) == len(idents)
    groups = {
        group.get("title"): (
            float(group.findtext(".//{*}points_per_item")),
            [_item(item) for item in group.findall("{*}item")],
        )
        for group in quiz.findall("{*}assessment/{*}section/{*}section")
    }
    return float(settings.findtext("{*}points_possible")), groups


def _item(item):
    """As in Canvas, every numeric condition is right, whatever score it sets."""
    ranges = [
        (Decimal(each.findtext("{*}vargte")), Decimal(each.findtext("{*}varlte")))
        for each in item.findall(".//{*}conditionvar[{*}vargte]")
    ]
    assert all(end == round(end, 4) for ends in ranges for end in ends)
    labels = {
        e.get("ident"): e.findtext(".//{*}mattext") for e in item.findall(".//{*}response_label")
    }
    choices = [html.unescape(labels[each.text]) for each in item.findall(".//{*}varequal")]
    feedback = {
        e.get("ident"): e.findtext(".//{*}mattext") for e in item.findall("{*}itemfeedback")
    }
    assert set(feedback) == {e.get("linkrefid") for e in item.findall(".//{*}displayfeedback")}
    return Item(item.findtext("{*}presentation//{*}mattext"), ranges, choices, feedback)


def shown_matrices(text):
    """The givens, as a student reads them off the page."""
    return [
        [
            [float(cell.replace("−", "-")) for cell in re.findall("<mn>(.*?)</mn>", row)]
            for row in re.findall("<mtr>(.*?)</mtr>", table)
        ]
        for table in re.findall(r"\[</mo><mtable>(.*?)</mtable>", text)
    ]
