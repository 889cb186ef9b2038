"""The student's own folder of lessons. A file that they have changed is never written to."""

import json
from hashlib import sha256
from pathlib import Path

from wordle_lib.content import CONTENT
from wordle_lib.files import replacing, write_text
from wordle_lib.language import tr

VERSIONS = ".versions.json"  # the digest of each file as we last gave it out


def copy_lessons(folder: Path, language: str, content: Path = CONTENT) -> list[str]:
    """Bring the folder up to date. Returns a line for each lesson that an upgrade has changed."""
    record = folder / VERSIONS
    given = json.loads(record.read_text(encoding="utf-8")) if record.exists() else {}
    shipped = {f"{language}/{p.name}": p for p in content.glob(f"course/{language}/*.ipynb")}
    shipped |= {f"answer/{language}/{p.name}": p for p in content.glob(f"answer/{language}/*.txt")}
    news = []
    for name, source in sorted(shipped.items()):
        target, new = folder / name, _digest(source)
        if not target.exists():
            _copy(source, target)
        elif new not in (given.get(name), _digest(target)):
            if _digest(target) == given.get(name):
                _copy(source, target)
                news.append(tr(f"{name} has been updated.", f"{name} 已更新。"))
            else:
                beside = target.with_stem(f"{target.stem}_new_{new[:6]}")
                if not beside.exists():
                    _copy(source, beside)
                news.append(
                    tr(
                        f"{name} has changed. Yours is untouched; the new one is {beside.name}.",
                        f"{name} 有新版本。你的文件没有改动，新版另存为 {beside.name}。",
                    )
                )
        given[name] = new
    write_text(record, json.dumps(given, indent=1))
    return news


def _digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()


def _copy(source: Path, target: Path) -> None:
    with replacing(target) as draft:
        draft.write_bytes(source.read_bytes())
