"""What PowerPoint and QuickTime ask of a video, as FFmpeg's own programs read it."""

import io
import json
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from descent_lab.export import clips
from tests.browser.driver import require

COLOUR = (18, 161, 80)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_video_is_what_slides_can_play(kind, tmp_path):
    require(shutil.which("ffprobe"), "FFmpeg")
    frame, video = io.BytesIO(), tmp_path / "clip.mp4"
    image = Image.new("RGB", (1601, 1249), "white")
    image.paste(COLOUR, (0, 0, 200, 200))
    image.save(frame, kind, quality=92)
    (tmp_path / "frames").write_bytes(5 * (frame.tell().to_bytes(4, "little") + frame.getvalue()))
    video.write_bytes(content := clips.encode(tmp_path / "frames", "mp4", 30, 10))
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_packets", video]
    found = json.loads(subprocess.check_output(command))
    (stream,) = found["streams"]
    expected = {
        "codec_tag_string": "avc1",
        "profile": "High",
        "level": 40,
        "pix_fmt": "yuv420p",
        "width": 1600,
        "height": 1248,
        "field_order": "progressive",
        "r_frame_rate": "30/1",
        "avg_frame_rate": "30/1",
        "color_range": "tv",
        "color_space": "bt709",
        "color_primaries": "bt709",
        "color_transfer": "iec61966-2-1",
    }
    assert {key: stream[key] for key in expected} == expected
    times = sorted(float(packet["pts_time"]) for packet in found["packets"])
    np.testing.assert_allclose(times, np.arange(15) / 30, atol=1e-5)
    assert sum("K" in packet["flags"] for packet in found["packets"]) == 1
    assert content.index(b"moov") < content.index(b"colrnclx") < content.index(b"mdat")
    command = ["ffmpeg", "-v", "error", "-i", video, "-frames:v", "1", "-f", "rawvideo"]
    pixels = subprocess.check_output([*command, "-pix_fmt", "rgb24", "-"])
    np.testing.assert_allclose(list(pixels[:3]), COLOUR, atol=4)
    assert list(pixels[-3:]) == [255, 255, 255]
