"""How quickly input past each limit is refused, under a cap on memory (Linux), and what ten times the size costs."""

import io
import re
import resource
import tempfile
import zipfile
from itertools import product
from pathlib import Path

import httpx
import psutil
from running import running_app
from worksheet_files import PDF_LAYOUTS, WRITERS, problems, word_of_paragraphs

SPARE_BYTES = 500_000_000
PROBLEM_COUNTS = (20, 200, 2000, 2001, 10_000, 35_000)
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


def packed(size: int) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * size)
    return content.getvalue()


def write_files(folder: Path) -> list[Path]:
    (folder / "large.txt").write_bytes(b"a" * 30_000_000)
    (folder / "lines.txt").write_bytes(b"word\n" * 1_000_000)
    (folder / "unpacks.docx").write_bytes(packed(100_000_000))
    word_of_paragraphs("word", 380_000, folder / "lines.docx")
    word_of_paragraphs("word " * 1000, 3000, folder / "text.docx")
    texts = problems(max(PROBLEM_COUNTS))
    for (name, write), count in [*product(WRITERS.items(), PROBLEM_COUNTS), *product(PDF_LAYOUTS.items(), [2001])]:
        write(texts[:count], folder / f"{count}-{name}")
    return sorted(folder.iterdir(), key=lambda path: path.stat().st_mtime)


def upload(path: Path, client: httpx.Client) -> None:
    response = client.post("/api/worksheets", params={"name": path.name}, content=path.read_bytes())
    print(f"{path.name}: {response.status_code} in {response.elapsed.total_seconds():.2f} s, {response.text[-90:]}")


def main() -> None:
    with running_app() as app, httpx.Client(base_url=app.address, timeout=60) as client:

        def ask(name: str, given: dict[str, str]) -> None:
            response = client.post("/api/explain", json={"text": STORY + QUESTION} | given)
            print(f"{name}: {response.status_code} in {response.elapsed.total_seconds():.2f} s")

        ask("the first problem", {})
        peak = re.findall(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{app.process.pid}/status").read_text())[0]
        print(f"resident: {app.gigabytes:.2f} GB, and at most {int(peak) * 1024 / 1e9:.2f} GB while loading")
        cap_memory(app.process)
        for name, given in PAST_A_LIMIT.items():
            ask(f"past the limit on {name}", given)
        ask("just below the limit on tokens", {"text": STORY + "^" * 330})
        for size in (1, 10):
            ask(f"{size} × the text", {"text": STORY + FILLER * size + QUESTION})
            ask(f"{size} × the quantities", {"text": STORY * size + QUESTION})
            ask(f"{size} × the operators", {"expression": "+".join(["12*3", "12/3"] * size)})
        with tempfile.TemporaryDirectory() as folder:
            for path in write_files(Path(folder)):
                upload(path, client)


if __name__ == "__main__":
    main()
