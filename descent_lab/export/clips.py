"""Encodes the frames that the player drew as a video or a GIF. Nothing is drawn here."""

import io
import tempfile
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path

import numpy as np
from PIL import Image

from descent_lab.scenario.errors import ScenarioError

MOST_BYTES = 400_000_000
MOST_FRAMES = 1000
LONGEST_SIDE = {"mp4": 2000, "gif": 1200}
MEDIA_TYPES = {"mp4": "video/mp4", "gif": "image/gif"}
H264 = {
    "crf": "18",
    "preset": "veryfast",
    "tune": "animation",
    "profile": "high",
    # Say which colours these are, or players guess, and guess differently. The curve is sRGB's.
    "colorspace": "bt709",
    "color_primaries": "bt709",
    "color_trc": "iec61966-2-1",
    "color_range": "tv",
}


def _frames(path: Path, longest_side: int) -> list[Image.Image]:
    """Each image follows its length in four little-endian bytes. They are opened, not decoded."""
    frames: list[Image.Image] = []
    with path.open("rb") as file:
        while (header := file.read(4)) and len(frames) <= MOST_FRAMES:
            content = file.read(min(int.from_bytes(header, "little"), MOST_BYTES))
            frames.append(Image.open(io.BytesIO(content), formats=("JPEG", "PNG")))
    sizes = {frame.size for frame in frames}
    if (
        len(frames) > MOST_FRAMES
        or len(sizes) != 1
        or not all(16 <= side <= longest_side for side in sizes.pop())
    ):
        raise ScenarioError(
            "clip",
            f"needs 1 to {MOST_FRAMES:,} frames of one size, "
            f"at most {longest_side:,} pixels a side.",
        )
    return frames


def _decoded(frames: list[Image.Image]) -> Iterator[Image.Image]:
    """One at a time, letting go of each."""
    while frames:
        yield frames.pop(0).convert("RGB")


def _video(frames: list[Image.Image], rate: int, pause: int) -> bytes:
    """H.264 in 4:2:0 with even sides and its index first, as PowerPoint and QuickTime like it."""
    import av  # Large, and only a worker needs it.
    from av.video.reformatter import VideoReformatter

    width, height = (side // 2 * 2 for side in frames[0].size)
    converter = VideoReformatter()

    def pictures() -> Iterator[av.VideoFrame]:
        for image in _decoded(frames):
            frame = av.VideoFrame.from_ndarray(np.asarray(image)[:height, :width], "rgb24")
            frame = converter.reformat(
                frame, format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG"
            )
            yield frame
        yield from repeat(frame, pause)

    # The index is moved to the front by reading the file back, so this cannot be done in memory.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "clip.mp4"
        with av.open(str(path), "w", options={"movflags": "+faststart+write_colr"}) as container:
            stream = container.add_stream("libx264", rate, H264)
            codec = stream.codec_context
            codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
            for number, frame in enumerate(pictures()):
                frame.pts = number
                container.mux(stream.encode(frame))
            container.mux(stream.encode())
        return path.read_bytes()


def _gif(frames: list[Image.Image], rate: int, pause: int) -> bytes:
    # One palette keeps the scene from flickering, and the last frame has every path's colour.
    palette = frames[-1].convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    durations = [1000 // rate] * (len(frames) - 1) + [1000 * (pause + 1) // rate]
    images = (
        image.quantize(palette=palette, dither=Image.Dither.NONE) for image in _decoded(frames)
    )
    content = io.BytesIO()
    next(images).save(
        content, "GIF", save_all=True, append_images=images, duration=durations, loop=0
    )
    return content.getvalue()


def encode(path: Path, kind: str, rate: int, pause: int) -> bytes:
    """`pause` is the number of frames for which the last one is held."""
    try:
        return (_video if kind == "mp4" else _gif)(_frames(path, LONGEST_SIDE[kind]), rate, pause)
    except ScenarioError:
        raise
    except (OSError, SyntaxError, ValueError, EOFError, Image.DecompressionBombError):
        raise ScenarioError("clip", "a frame is not a readable PNG or JPEG image.") from None
