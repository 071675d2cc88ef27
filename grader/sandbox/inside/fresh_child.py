"""A student's process that is a new interpreter, talking over its standard input and output."""

import json
import os

from grader.sandbox.inside import limits, preparation, worker
from grader.sandbox.inside.channel import Channel


def main(settings_text: str) -> None:
    settings = json.loads(settings_text)
    channel = Channel(os.dup(0), os.dup(1))
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    try:
        preparation.prepare(settings["scratch"], settings["preload"])
        limits.apply(limits.for_this_process())
    except Exception as error:
        channel.send("failed", repr(error))
        return
    worker.serve(channel)
