"""What lets an offline page start without import maps and `DecompressionStream`."""

import base64
import random
import zlib

import pytest

from descent_lab.export.bundle import bundle
from descent_lab.player import assets


def run(visit, sources):
    page = visit("about:blank", wait=False).page
    page.set_content(f"<script>{bundle(sources, 'main.js')}</script>")
    return page


def test_the_page_inflates_every_kind_of_block_as_zlib_wrote_it(visit):
    main = b'import { inflate } from "./base/inflate.js";\nwindow.inflate = inflate;'
    page = run(visit, assets.files() | {"main.js": main})
    noise = random.Random(0).randbytes(70_000)
    for content in (
        b"",
        b"a",
        bytes(100_000),
        noise,
        noise[:32_000] * 3,
        assets.plotly()[:200_000],
    ):
        for level, strategy in ((0, 0), (4, 0), (9, zlib.Z_FIXED), (9, zlib.Z_HUFFMAN_ONLY)):
            packer = zlib.compressobj(level, wbits=-15, strategy=strategy)
            packed = packer.compress(content) + packer.flush()
            result = page.evaluate(
                """([text, size]) => btoa(Array.from(
                  inflate(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)), size),
                  (byte) => String.fromCharCode(byte)).join(""))""",
                [base64.b64encode(packed).decode(), len(content)],
            )
            assert base64.b64decode(result) == content


def test_bundled_modules_keep_their_own_names_and_cannot_end_the_script(visit):
    sources = {
        "main.js": b'import { end } from "./b.js";\nconst own = 1;\nwindow.seen = [own, end()];',
        "b.js": b'const own = "</script><!--";\nexport function end() { return own; }',
    }
    assert run(visit, sources).evaluate("seen") == [1, "</script><!--"]
    with pytest.raises(ValueError, match="only named imports"):
        bundle({"main.js": b"export default 1;"}, "main.js")
