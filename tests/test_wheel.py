import json
import os
import subprocess
import sys

from model.paths import ASSETS


def test_an_installed_wheel_solves_from_any_folder(tmp_path, pens):
    site = tmp_path / "site"
    install = ["install", "--quiet", "--no-deps", "--no-build-isolation", "--no-index", "--target", site, ASSETS.parent]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, encoding="utf-8")

    assert python("-c", "from model.paths import CHECKPOINTS; print(CHECKPOINTS)").startswith(str(site))
    script = next(site.glob("*/explainer*"))
    assert json.loads(python(script, "solve", pens, "--json"))["answer"]["text"] == "$2.50"
