"""30 API callers and 300 students at once, on loopback. On the way a worksheet is solved and a fine-tune starts."""

import asyncio
import random
import re
import shutil
import time
from collections import Counter, defaultdict
from statistics import quantiles

import click
import httpx
from playwright.async_api import async_playwright
from running import App, running_app

from explainer.learning import Learning
from explainer.lessons.store import Lessons
from explainer.working import Working
from explainer.worksheets.outcome import Outcome
from explainer.worksheets.sheet import Item, Sheet
from explainer.worksheets.store import Worksheets
from model.corrections.correction import Correction, ModelSaid
from model.corrections.store import Store
from model.data.bank import classroom
from model.result import Result

CALLERS, STUDENTS = 30, 300
CALLERS_PAUSE, STUDENTS_PAUSE = 4, 10  # mean seconds between one's requests
PENS = "Pens cost $2 each. Ravi buys {}. How much does he pay?"


def published_pages() -> dict[str, int]:
    """Each page's path, and its answer."""
    workings = [Working(PENS.format(count), f"cost.total(price=2, quantity={count})") for count in range(11, 31)]
    store = Worksheets()
    worksheet = store.add(Sheet(tuple(Item(working.text) for working in workings)))
    for row, working in zip(store.rows(worksheet), workings, strict=True):
        store.review(row.id, Outcome.of(Result(working.problem, "", "confident", 1, tree=working.tree)))
    Store().save(Correction("Add 2 and 3.", "part_whole.whole(a=2, b=3)", ModelSaid("en-1", "unsure", 0)))
    link = Lessons().publish(worksheet, rows := store.rows(worksheet))
    return {f"/s/{link}/{row.id}": count for count, row in enumerate(rows, 11)}


class Crowd:
    def __init__(self, app: App, seconds: float) -> None:
        self.app, self.seconds, self.end = app, seconds, time.monotonic() + seconds
        self.phase = "alone"
        self.times: dict[tuple[str, str], list[float]] = defaultdict(list)
        self.faults: Counter[str] = Counter()
        self.records: dict[str, str] = {}  # what the callers got, by text

    def _client(self) -> httpx.AsyncClient:
        # With no TLS to verify, 330 clients need not each load the certificates.
        return httpx.AsyncClient(base_url=self.app.address, timeout=60, follow_redirects=True, verify=False)

    async def _paused(self, mean: float) -> bool:
        await asyncio.sleep(min(random.uniform(0, 2 * mean), self.end - time.monotonic()))
        return time.monotonic() < self.end

    async def _ask(self, who: str, client: httpx.AsyncClient, request: httpx.Request, text: str) -> str | None:
        start, phase = time.monotonic(), self.phase
        try:
            response = (await client.send(request)).raise_for_status()
        except httpx.HTTPError as error:
            self.faults[f"{who}: {type(error).__name__}"] += 1
            return None
        self.times[who, phase].append(time.monotonic() - start)
        if text not in re.sub("</?mark[^>]*>", "", response.text):
            self.faults[f"{who}: not its own result"] += 1
        return response.text

    async def caller(self, number: int) -> None:
        async with self._client() as client:
            while await self._paused(CALLERS_PAUSE):
                text = PENS.format(number := number + CALLERS)
                request = client.build_request("POST", "/api/explain", json={"text": text})
                if record := await self._ask("caller", client, request, text):
                    self.records[text] = record

    async def ask_again_alone(self) -> None:
        async with self._client() as client:
            for text, record in self.records.items():
                if (await client.post("/api/explain", json={"text": text})).text != record:
                    self.faults["caller: not the same as with no load"] += 1

    async def student(self, pages: dict[str, int]) -> None:
        async with self._client() as client:
            while await self._paused(STUDENTS_PAUSE):
                path, count = random.choice([*pages.items()])
                form = random.choice([None, {"hint": "1"}, {"answer": "7"}, {"answer": str(2 * count)}])
                request = client.build_request("POST" if form else "GET", path, data=form)
                await self._ask("student", client, request, PENS.format(count))

    async def teacher(self) -> None:
        await asyncio.sleep(self.seconds / 4)
        print(f"resident after a quarter of the time: {self.app.gigabytes:.2f} GB")
        worksheet = Worksheets().add(Sheet(tuple(Item(example.problem.text) for example in classroom())))
        async with async_playwright() as playwright:  # opening a worksheet starts its solving
            page = await (await playwright.chromium.launch(executable_path=shutil.which("chromium"))).new_page()
            await page.goto(f"{self.app.address}/teach/?worksheet={worksheet}")
            await page.locator(".review").wait_for(timeout=120_000)
        self.phase = "during a worksheet"
        while Worksheets().waiting(worksheet, 1):
            await asyncio.sleep(1)
        print(f"resident after the worksheet: {self.app.gigabytes:.2f} GB")
        self.phase, learning = "during a fine-tune", Learning("cpu", lambda: None)
        learning.start()
        await asyncio.sleep(self.end - time.monotonic())
        learning.cancel()
        print(f"resident at the end: {self.app.gigabytes:.2f} GB")


async def run(app: App, seconds: float) -> Crowd:
    pages, crowd = published_pages(), Crowd(app, seconds)
    callers, students = map(crowd.caller, range(3, 3 + CALLERS)), (crowd.student(pages) for _ in range(STUDENTS))
    await asyncio.gather(crowd.teacher(), *callers, *students)
    await crowd.ask_again_alone()
    return crowd


@click.command(help=__doc__)
@click.option("--seconds", default=300)
def main(seconds: int) -> None:
    random.seed(0)
    with running_app() as app:
        crowd = asyncio.run(run(app, seconds))
    for (who, phase), times in sorted(crowd.times.items()):
        steps = quantiles(times, n=20, method="inclusive")
        print(f"{who}s {phase}: {len(times):,} answers, median {steps[9]:.3f} s, 95% within {steps[18]:.3f} s")
    print(f"faults: {dict(crowd.faults) or 'none'}")
    raise SystemExit(bool(crowd.faults))


if __name__ == "__main__":
    main()
