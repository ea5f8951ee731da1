"""Times the app beside one plain float32 forward pass of BERT on the same texts. Run it on an idle computer."""

import time
from collections.abc import Callable
from functools import partial
from statistics import fmean, median

import httpx
import torch
from running import running_app, timed
from transformers import AutoModel, AutoTokenizer

from explainer.engine import Engine
from explainer.lessons.store import Lessons
from explainer.record import to_record
from explainer.worksheets.sheet import Item, Sheet
from explainer.worksheets.solving import solve_items, solve_waiting
from explainer.worksheets.store import Worksheets
from model.data.bank import classroom
from model.solver import Solver

BASELINE = "google-bert/bert-base-uncased"
_SETTLE = 0.02  # seconds, for the other process's threads to stop spinning


def main() -> None:
    texts = [example.problem.text for example in classroom()]
    bert, tokenizer = AutoModel.from_pretrained(BASELINE, dtype=torch.float32), AutoTokenizer.from_pretrained(BASELINE)
    engine, in_float32 = Engine("cpu"), Solver.load(device="cpu", int8=False)
    with running_app() as app, httpx.Client(base_url=app.address, timeout=60) as client, torch.inference_mode():
        print(f"start: the page after {app.seconds_to_page:.1f} s, the model after {app.seconds_to_ready:.1f} s")
        rivals: dict[str, Callable[[str], Callable[[], object]]] = {
            "baseline": lambda text: partial(bert, **tokenizer(text, return_tensors="pt")),
            "POST /api/explain": lambda text: lambda: client.post("/api/explain", json={"text": text}).json()["steps"],
            "solving alone": lambda text: partial(engine.load().solve, text),
            "solving alone, float32": lambda text: partial(in_float32.solve, text),
        }
        seconds: dict[str, list[float]] = {name: [] for name in rivals}
        for text in texts[::3]:  # in turn, so that a change in the machine's speed touches all alike
            for name, work_on in rivals.items():
                time.sleep(_SETTLE)
                seconds[name].append(timed(work_on(text)))
        for name, times in seconds.items():
            print(f"{name}: median {median(times) * 1e3:.0f} ms, {median(times) / median(seconds['baseline']):.2f} ×")
        print(f"resident: {app.gigabytes:.2f} GB")

        items = tuple(map(Item, texts))
        each = timed(lambda: [*map(to_record, solve_items(items, engine))]) / len(items)
        baseline = fmean(timed(rivals["baseline"](text)) for text in texts[1::3])
        print(f"a worksheet of {len(items)}: {each * 1e3:.0f} ms a problem, {each / baseline:.2f} × the mean baseline")

        worksheet = Worksheets().add(Sheet(items[::5]))
        sum(solve_waiting(worksheet, Worksheets(), engine))
        link = Lessons().publish(worksheet, rows := Worksheets().rows(worksheet))
        pages = [client.get(f"/s/{link}/{row.id}?hints=99") for row in rows if row.for_students]
        took, largest = median(page.elapsed.total_seconds() for page in pages), max(len(page.content) for page in pages)
        print(f"a student page with every hint, first seen: median {took * 1e3:.0f} ms, at most {largest / 1e3:.0f} kB")


if __name__ == "__main__":
    main()
