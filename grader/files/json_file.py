"""Our own stored files: a model as JSON, and back."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from grader.core.errors import InputError
from grader.files.text import decode, read_bytes

M = TypeVar("M", bound=BaseModel)

MAX_JSON_BYTES = 500_000_000

_one_line = json.JSONEncoder(ensure_ascii=False).encode


def read_json(path: Path, model_class: type[M], newest_format: int) -> M:
    data = read_bytes(path, MAX_JSON_BYTES)
    with suppress(ValidationError):
        model = model_class.model_validate_json(data)
        if "format" in model.model_fields_set and 1 <= vars(model)["format"] <= newest_format:
            return model
    return _read_with_care(decode(data, str(path)), str(path), model_class, newest_format)


def json_text(model: BaseModel) -> str:
    """Indented, with a list of plain values on one line, and without fields left at None."""
    return _written(model.model_dump(mode="json", by_alias=True), model, "\n") + "\n"


def _read_with_care(text: str, file: str, model_class: type[M], newest_format: int) -> M:
    from grader.files.validation import Fitting
    from grader.files.yaml_file import YamlFile, check_format, load_yaml

    remedy = "Restore the file, or make it again."
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        message = f"This is not valid JSON ({error.msg}). {remedy}"
        raise InputError(message, file, error.lineno) from None
    except (RecursionError, ValueError):
        data = None
    if not isinstance(data, dict) or data.get("format") is None:
        raise InputError(f"This has no format number, so it is not our file. {remedy}", file, 1)
    check_format(data["format"], newest_format, file)
    try:
        return model_class.model_validate(data)
    except ValidationError as failure:
        path, message = Fitting(data, model_class).complaint(failure)
    try:
        located = load_yaml(text, file)  # JSON is YAML, whose parser knows the lines.
    except InputError:
        located = YamlFile(file, data, {})
    raise located.error(path, message)


def _written(value: Any, source: Any, margin: str) -> str:
    """`value` is the dump of `source`, which is walked beside it for its fields' defaults."""
    inner = margin + "  "
    if isinstance(value, dict):
        if isinstance(source, BaseModel):
            fields, sources = type(source).model_fields, vars(source)
            value = {
                key: item
                for key, item in value.items()
                if item is not None or key not in fields or fields[key].default is not None
            }
        else:
            sources = source if isinstance(source, dict) else {}
        items = [f"{_one_line(k)}: {_written(v, sources.get(k), inner)}" for k, v in value.items()]
        return "{" + inner + f",{inner}".join(items) + margin + "}" if items else "{}"
    if isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        if not isinstance(source, list | tuple) or len(source) != len(value):
            source = value
        items = [_written(item, of, inner) for item, of in zip(value, source, strict=True)]
        return "[" + inner + f",{inner}".join(items) + margin + "]"
    return _one_line(value)
