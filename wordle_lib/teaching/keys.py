"""Quiz keys as data, for every version of a lesson that students may have kept."""

import json
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path

from wordle_lib.content import CONTENT, keys_path
from wordle_lib.teaching.answers import Answer


@dataclass(frozen=True)
class Key:
    """One question in one language."""

    name: str
    kind: str
    options: int
    answer: Answer
    wording: str  # the question and its options, in Markdown
    reasons: str


Keys = dict[str, list[Key]]  # by language


def version_of(keys: Keys) -> str:
    """It follows what is asked, so a corrected key or reason reaches kept notebooks too."""
    asked = [(key.name, key.wording) for language in sorted(keys) for key in keys[language]]
    return sha256(json.dumps(asked).encode()).hexdigest()[:8]


def versions(lesson: str, root: Path = CONTENT) -> dict[str, Keys]:
    """By version, oldest first."""
    path = keys_path(lesson, root)
    stored = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    return {
        version: {language: [Key(**key) for key in keys] for language, keys in both.items()}
        for version, both in stored.items()
    }


def as_json(known: dict[str, Keys]) -> str:
    return json.dumps(known, default=asdict, ensure_ascii=False, indent=1) + "\n"
