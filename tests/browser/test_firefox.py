"""The main tests again, in the installed Firefox, which Playwright drives by WebDriver BiDi."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.browser import test_connection, test_exports, test_layers, test_pages, test_player
from tests.browser.driver import SCHOOL, Tab, require

FIREFOXES = ("firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox")
MAIN_TESTS = (
    test_player.test_the_first_screen_is_a_race_already_playing,
    test_player.test_a_click_puts_the_start_exactly_there_and_a_drag_carries_it,
    test_player.test_the_keyboard_drives_the_player,
    test_player.test_the_inspector_shows_this_steps_numbers,
    test_layers.test_the_swarm_flows_down_and_back_and_leaves_when_it_blows_up,
    test_pages.test_a_typed_formula_races_and_a_slip_loses_nothing,
    test_pages.test_an_uploaded_file_is_fitted_and_its_text_stays_text,
    test_pages.test_a_lesson_has_a_link_and_opens_in_the_race,
    test_exports.test_an_offline_lesson_turns_its_stages,
    test_connection.test_share_copies_and_export_saves_over_plain_http,
    test_connection.test_a_stopped_server_is_announced_and_the_race_comes_back_with_its_changes,
)
TESTS_IN_3D = (
    test_player.test_the_views_stay_through_playing_scrubbing_and_a_new_rate,
    test_player.test_after_the_end_a_rewind_shows_only_the_start,
    test_exports.test_clips_and_stills_show_the_paths_moving,
)
globals().update({test.__name__: test for test in MAIN_TESTS + TESTS_IN_3D})


@pytest.fixture(scope="module")
def screen():
    """On Linux, even a headless Firefox has WebGL only through an X server."""
    if not shutil.which("Xvfb"):
        yield {}
        return
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1920x1200x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        yield {"DISPLAY": f":{xvfb.stdout.readline().strip()}"}
        xvfb.terminate()


@pytest.fixture(autouse=True)
def webgl(request, screen):
    if request.function in TESTS_IN_3D and sys.platform == "linux" and not screen:
        pytest.skip("needs Xvfb")


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture
def tab_type(downloads):
    class FirefoxTab(Tab):
        def download(self, name):
            """Playwright is not told of a blob that Firefox saves, so watch the folder."""
            self.page.get_by_role("button", name=name).click()
            file = self.until(saved, 240)
            content = file.read_bytes()
            file.unlink()
            return content

    def saved():
        files = list(downloads.iterdir())
        return (
            len(files) == 1 and files[0].suffix != ".part" and files[0].stat().st_size and files[0]
        )

    return FirefoxTab


@pytest.fixture(scope="module")
def browser(playwright, screen, downloads):
    names = filter(None, [os.environ.get("FIREFOX"), *FIREFOXES])
    path = next(filter(None, map(shutil.which, names)), None)
    with playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=require(path, "Firefox (or its path in FIREFOX)"),
        downloads_path=downloads,
        # Without this variable, Firefox asks Mozilla for settings whatever the preference says.
        env=os.environ | screen | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
        firefox_user_prefs={
            "network.dns.localDomains": SCHOOL,
            "services.settings.server": "data:,#remote-settings-dummy/v1",
            "webgl.force-enabled": True,
        },
    ) as browser:
        yield browser
