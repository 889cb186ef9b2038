"""A student starts the course by the README's command, and works in a real browser."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
expect.set_options(timeout=90_000)


@pytest.fixture
def server(tmp_path):
    """The address and the token of a running course."""
    command = [sys.executable, ROOT / "run.py", "--lang", "zh"]
    command += ["--no-browser", "--allow-root", "--ip=127.0.0.1"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            found = (re.search(r"(http://127.0.0.1:\d+)\S*token=(\w+)", x) for x in process.stdout)
            yield next(filter(None, found)).groups()
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("google-chrome")
        assert path, "install Chromium"
        browser = playwright.chromium.launch(executable_path=path)
        # Tall enough for a whole lesson, since JupyterLab draws only the cells in view.
        yield browser.new_page(viewport={"width": 1200, "height": 20_000})


def run_all(page):
    expect(page.locator(".jp-StatusBar-Widget").get_by_text("| 空闲")).to_be_visible()
    page.get_by_role("menuitem", name="运行", exact=True).click()
    page.locator('.lm-Menu-item[data-command="runmenu:run-all"]').click()


def test_a_chinese_student_plays_and_takes_a_quiz(server, page):
    address, token = server
    with pytest.raises(HTTPError, match="403"):
        urlopen(f"{address}/api/contents")
    page.goto(f"{address}/?token={token}")
    page.get_by_role("link", name="从第 1 课开始").click()
    lesson = page.locator(".jp-NotebookPanel:visible")
    expect(lesson.get_by_role("heading", name="第 1 课")).to_be_visible()

    key = re.search(r"q1 = (.+)", (ROOT / "answer/zh/01_answer.txt").read_text("utf-8"))[1]
    typed = {"True": "对", "False": "错"}.get(key, key.strip('"').lower())
    lesson.locator(".cm-content", has_text='q1 = ""').click()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(f"q1 = “{typed}”")
    run_all(page)
    expect(lesson.get_by_text("测验得分：1 / 8")).to_be_visible()
    expect(lesson.get_by_text("q1 ✓ 答对了")).to_be_visible()

    box = lesson.get_by_placeholder("输入单词，按回车")
    for turn, word in enumerate(["slate", "qqqqq", "slate", "moist", "build"], start=1):
        box.fill(word)
        box.press("Enter")
        expect(lesson.locator(".widget-html").get_by_text(f"还剩 {6 - turn} 轮")).to_be_visible()
    box.fill("jumpy")
    box.press("Enter")
    for text in ["秘密单词是", "不在词表中", "已经猜过", "四项奖励 = 0.", "三项奖励 = 0."]:
        expect(lesson.locator(".widget-html").get_by_text(text)).to_be_visible()
    assert page.evaluate("document.fonts.load('1em \"Wordle Course Sans\"').then(f => f.length)")
