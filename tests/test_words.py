import pytest

from wordle_lib import load_words
from wordle_lib.data import basic_english_tags


@pytest.mark.parametrize("name, secrets", [("wordle-v0", 156), ("common", 3443)])
def test_built_in_lists(name, secrets):
    words = load_words(name)
    assert (len(words.secrets), len(words.accepted)) == (secrets, 10908)
    assert list(words.secrets) == sorted(words.secrets)
    assert list(words.accepted) == sorted(words.accepted)
    assert {"boxes", *words.secrets} <= set(words.accepted)


def test_the_default_secrets_are_the_tagged_nouns():
    nouns = [word for word, tag in basic_english_tags() if len(word) == 5 and tag == "NN"]
    assert tuple(sorted(nouns)) == load_words().secrets


def test_a_file_as_people_save_it_equals_the_clean_one(tmp_path):
    path = tmp_path / "words.txt"
    path.write_bytes("\ufeffZzzzq\r\n\r\n APPLE \r\napple\r\n".encode())
    assert load_words(path).secrets == ("apple", "zzzzq")
    assert len(load_words(str(path)).accepted) == 10909
    path.write_text("crane")
    assert load_words(path).secrets == ("crane",)


@pytest.mark.parametrize(
    "content, message",
    [
        (b"apple\n\npear\n", "line 3: 'pear'"),
        (b"\n", "0 words"),
        ("apple".encode("utf-16"), "UTF-8"),
        (b"apple\n" * 200_000, "limit"),
    ],
    ids=["wrong word", "empty", "utf-16", "huge"],
)
def test_a_bad_file_is_explained(tmp_path, content, message):
    (tmp_path / "words.txt").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        load_words(tmp_path / "words.txt")


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="wordle-v0, common"):
        load_words("comon")
