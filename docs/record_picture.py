"""Records the README's clip with the app's own Record button, and a screenshot: `make picture`."""

from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.driver import Tab
from tests.harness import Server, launch

with Server() as server, sync_playwright() as playwright, launch(playwright) as browser:
    tab = Tab(browser.new_page(viewport={"width": 1366, "height": 768}))
    tab.page.goto(server.url)
    tab.ready().eye()
    tab.seek(70)
    tab.page.evaluate("document.activeElement.blur()")
    tab.page.screenshot(path=Path(__file__).with_name("screenshot.png"))
    tab.page.get_by_label("Speed").select_option("2")
    tab.button("Record").click()
    Path(__file__).with_name("race.gif").write_bytes(tab.download("Looping GIF"))
