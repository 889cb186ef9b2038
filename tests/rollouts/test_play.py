"""`play` against a server of our own on the loopback address."""

import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from wordle_lib import guess_tag, prepare_data
from wordle_lib.cli import main

KEY = "sk-test-not-for-logs"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        fault = next(self.server.faults, None)
        if fault == "hang":
            self.server.finished.wait()
            return
        said = None if fault == "silence" else guess_tag("store")
        body = {"choices": [{"message": {"role": "assistant", "content": said}}]}
        if isinstance(fault, int):
            body = {"error": {"message": f"Refused {self.headers['Authorization']}"}}
        text = {"no choices": '{"choices": []}', "no body": ""}.get(fault, json.dumps(body))
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.finished = [], threading.Event()
        server.log = tmp_path / "games.jsonl"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.finished.set()
        server.shutdown()


def play(server, *options, faults=()):
    server.faults = iter(faults)
    url = f"http://127.0.0.1:{server.server_port}/v1"
    return main(["play", "--base-url", url, "--model", "m", "--out", str(server.log), *options])


def logged(server):
    return [json.loads(line) for line in server.log.read_text().splitlines()]


def test_passing_faults_are_retried_and_never_become_turns(server):
    assert play(server, "--timeout=2", faults=["hang", 429, 503, "no choices", "no body"]) == 0
    assert len({game["answer"] for game in logged(server)}) == 20
    assert {reply for game in logged(server) for reply in game["replies"]} == {guess_tag("store")}


def test_an_empty_reply_is_the_models_own_turn(server, capsys):
    assert play(server, faults=["silence"]) == 0
    assert sum(game["replies"].count("") for game in logged(server)) == 1
    assert "Wins:" in capsys.readouterr().out


@pytest.mark.parametrize("fault", [429, 401, "no choices"])
def test_a_failed_game_is_left_out_and_played_on_the_next_run(server, capsys, fault):
    assert play(server, "--retries=0", faults=[None] * 9 + [fault] * 3) == 1
    first = server.log.read_text()
    assert len(logged(server)) == 17
    assert KEY not in first + "".join(capsys.readouterr())
    assert play(server) == 0
    assert server.log.read_text().startswith(first)
    assert len({game["answer"] for game in logged(server)}) == len(logged(server)) == 20


def test_a_server_that_refuses_everything_is_given_up_on(server):
    assert play(server, "--rollouts=50", faults=[404] * 1000) == 1
    assert len(server.requests) < 20 and logged(server) == []


def test_a_line_torn_by_a_kill_is_played_again(server, capsys):
    play(server)
    server.log.write_text(server.log.read_text()[:-30])
    capsys.readouterr()
    assert play(server) == 0
    assert " of 20 " in capsys.readouterr().out


def test_a_data_file_gives_the_secrets_and_the_prompt(server, tmp_path):
    (tmp_path / "system.txt").write_text("Be brief.")
    prepare_data.main([f"--output_dir={tmp_path}", f"--system_prompt={tmp_path}/system.txt"])
    assert play(server, f"--data={tmp_path}/wordle_test.parquet") == 0
    assert server.requests[0]["messages"][0] == {"role": "system", "content": "Be brief."}
    requests = len(server.requests)
    assert play(server) == 0  # the default test set is the same twenty words
    assert len(server.requests) == requests
    assert play(server, f"--data={tmp_path}/system.txt") == 2


@pytest.mark.parametrize("content", ["my notes", '{"model": "x", "answer": "a", "rollout": 0}\n'])
def test_another_file_is_not_appended_to(server, content):
    server.log.write_text(content)
    assert play(server) == 2
    assert server.log.read_text() == content


def test_there_is_no_default_server(capsys):
    assert main(["play", "--model", "m"]) == 2
    assert "--base-url" in capsys.readouterr().err


def test_a_person_plays_and_sees_both_rewards(tmp_path, monkeypatch, capsys):
    (tmp_path / "words.txt").write_text("crane")
    monkeypatch.setattr("sys.stdin", io.StringIO("SLATE\nqqqqq\nｃｒａｎｅ\n"))
    assert main(["play", "--words", str(tmp_path / "words.txt")]) == 0
    out = capsys.readouterr().out
    for text in ["slate  XXGXG", "not in the word list", "four-part reward = 1.533", "three-part"]:
        assert text in out
