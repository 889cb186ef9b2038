"""What the model is told before its first turn. It is the same for every secret."""

from pathlib import Path

from wordle_lib.errors import InputError
from wordle_lib.files import read_text
from wordle_lib.language import tr

MAX_PROMPT_BYTES = 100_000

SYSTEM_PROMPT = (
    "You are a competitive game player. Read the rules and the feedback with care, think "
    "briefly, and end each reply with exactly one guess in this form: <guess>[word]</guess>"
)

RULES = """\
[GAME] You are Playing Wordle. Find the secret five-letter English word in at most six turns.
After each guess you get one mark per letter:
G: this letter is in the right place.
Y: this letter belongs in another place.
X: the secret has no such letter, or no more copies of it.
A reply with no guess, an unknown word or a word you played before is rejected and costs a turn.
Make your first guess."""

Message = dict[str, str]


def opening_messages(system_prompt: str = SYSTEM_PROMPT) -> list[Message]:
    return [{"role": "system", "content": system_prompt}, {"role": "user", "content": RULES}]


def read_system_prompt(path: Path | None) -> str:
    """The system message in a file, or ours if there is no file."""
    if path is None:
        return SYSTEM_PROMPT
    text = read_text(path, MAX_PROMPT_BYTES).strip()
    if not text:
        raise InputError(tr(f"The system prompt {path} is empty.", f"系统提示词 {path} 是空的。"))
    return text
