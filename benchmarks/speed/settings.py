"""What the command line asked for."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    folder: Path
    peers: Path
    students: int | None
    peer_students: int | None
    peer_workers: int
    repeats: int
    with_peers: bool

    def size(self, standard: int) -> int:
        return self.students or standard

    def caveats(self, standard: int) -> list[str]:
        if self.size(standard) == standard:
            return []
        return [f"TRIAL SIZE: the targets are set for {standard:,} students."]
