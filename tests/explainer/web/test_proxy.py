"""The nginx block of docs/school.md, with TLS and a path prefix, before the real app."""

import os
import re
import shutil
import socket
import subprocess

import pytest
from playwright.sync_api import expect

from model.paths import ASSETS

TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@pytest.fixture
def proxied(running_app, tmp_path):
    if not shutil.which("nginx"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This test needs nginx on PATH.")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout school.key -out school.pem"
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    block = re.search("```nginx(.*?)```", (ASSETS.parent / "docs" / "school.md").read_text("utf-8"), re.DOTALL)[1]
    block = block.replace("listen 443", f"listen 127.0.0.1:{port}").replace("/etc/ssl", str(tmp_path))
    paths = "".join(f"{name}_temp_path {name};" for name in TEMPORARY)
    with running_app(tmp_path, "--root-path", "/maths", EXPLAINER_PASSWORD="chalk") as address:
        block = block.replace("http://127.0.0.1:7860", address)
        settings = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {paths} {block} }}"
        (tmp_path / "nginx.conf").write_text(settings)
        with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
            while not (tmp_path / "pid").exists():
                with pytest.raises(subprocess.TimeoutExpired):
                    nginx.wait(0.1)
            yield f"https://localhost:{port}/maths"
            nginx.terminate()


def test_a_teacher_and_a_student_work_through_the_proxy(engine, browser, proxied, pens):
    with browser.new_context(ignore_https_errors=True) as context:
        page, asked = context.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(proxied)
        page.get_by_label("Password").fill("chalk")
        page.get_by_role("button", name="Log in").click()
        page.get_by_label("Word problem").fill(pens)
        page.get_by_role("button", name="Explain").click()
        expect(page.locator(".answer")).to_have_text("$2.50")
        expect(page.locator("#device")).to_contain_text("The solver runs on")
        page.get_by_role("button", name="Publish for students").click()
        link = page.locator(f'a[href^="{proxied}/s/"]').first.get_attribute("href")
        assert {cookie["path"] for cookie in context.cookies()} == {"/maths"}
        page.get_by_role("tab", name="Corrections").click()
        page.locator("#correction-tools [type=file]").set_input_files(__file__)
        expect(page.locator("#list-feedback")).to_contain_text("test_proxy.py, line 1")

        context.clear_cookies()
        page.goto(link)
        page.get_by_role("textbox").fill("2.5")
        page.keyboard.press("Enter")
        expect(page).to_have_url(re.compile(rf"^{link}/\d+\?.*answer=2.5"))
        assert [url for url in asked if url.startswith("http") and not url.startswith(proxied)] == []
