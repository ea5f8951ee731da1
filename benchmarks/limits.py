"""How quickly input past each limit is refused, under a cap on memory (Linux), and what ten times the size costs."""

import io
import resource
import tempfile
import zipfile
from functools import partial
from pathlib import Path

import httpx
import psutil
from running import running_app, timed

from explainer.worksheets.files import read_file
from model.errors import InputError

SPARE_BYTES = 500_000_000
STORY = "Ann has 12 pens and buys 3 more. "
FILLER = "She keeps them in a drawer of the desk that stands by the window of her room, as she has always done. "
QUESTION = "How many pens does she have now?"
PAST_A_LIMIT = {
    "text": {"text": "a" * 60_000},
    "tokens": {"text": STORY + "^" * 1900},
    "Chinese text": {"text": "小明有3支笔。" * 20 + "他把笔放在书包里。" * 70},
    "quantities": {"text": "7 and " * 300},
    "digits": {"text": "Halve " + "9" * 1900},
    "answer key": {"answer": "1" * 60_000},
    "expression depth": {"expression": "(" * 400 + "2" + ")" * 400},
    "operators": {"expression": "2+" * 400 + "2"},
    "powers": {"expression": "9^9^9^9"},
    "request body": {"text": "a" * 50_000_000},
}


def cap_memory(process: psutil.Process) -> None:
    process.rlimit(resource.RLIMIT_DATA, (process.memory_info().data + SPARE_BYTES,) * 2)


def worksheet(problems: int) -> bytes:
    return "".join(f"{number}. {STORY}{QUESTION}\n" for number in range(1, problems + 1)).encode()


def packed(size: int) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * size)
    return content.getvalue()


def time_files(folder: Path) -> None:
    def read(name: str) -> None:
        try:
            print(f"{name}: {len(read_file(folder / name).items)} problems", end="")
        except InputError as error:
            print(error, end="")

    files = {"20.txt": worksheet(20), "200.txt": worksheet(200), "2000.txt": worksheet(2000)}
    files |= {f"{count}.txt": worksheet(count) for count in (2001, 20_000, 100_000, 200_000)}
    files |= {"large.txt": b"a" * 30_000_000, "unpacks.docx": packed(100_000_000)}
    for name, content in files.items():
        (folder / name).write_bytes(content)
    cap_memory(psutil.Process())
    for name in files:
        print(f" in {timed(partial(read, name)):.2f} s")


def main() -> None:
    with running_app() as app, httpx.Client(base_url=app.address, timeout=60) as client:

        def ask(name: str, given: dict[str, str]) -> None:
            response = client.post("/api/explain", json={"text": STORY + QUESTION} | given)
            print(f"{name}: {response.status_code} in {response.elapsed.total_seconds():.2f} s")

        ask("the first problem", {})
        cap_memory(app.process)
        for name, given in PAST_A_LIMIT.items():
            ask(f"past the limit on {name}", given)
        ask("just below the limit on tokens", {"text": STORY + "^" * 330})
        for size in (1, 10):
            ask(f"{size} × the text", {"text": STORY + FILLER * size + QUESTION})
            ask(f"{size} × the quantities", {"text": STORY * size + QUESTION})
            ask(f"{size} × the operators", {"expression": "+".join(["12*3", "12/3"] * size)})
    with tempfile.TemporaryDirectory() as folder:
        time_files(Path(folder))


if __name__ == "__main__":
    main()
