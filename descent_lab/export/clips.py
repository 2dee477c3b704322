"""Encodes the frames that the player drew as a video or a GIF. Nothing is drawn here."""

import io
import tempfile
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path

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


def _opened(frame: bytes) -> Image.Image:
    return Image.open(io.BytesIO(frame), formats=("JPEG", "PNG"))


def _frames(path: Path, longest_side: int) -> list[bytes]:
    """Each image follows its length in four little-endian bytes."""
    frames: list[bytes] = []
    with path.open("rb") as file:
        while (header := file.read(4)) and len(frames) <= MOST_FRAMES:
            frames.append(file.read(min(int.from_bytes(header, "little"), MOST_BYTES)))
    sizes = {_opened(frame).size for frame in frames}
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


def _video(frames: list[bytes], rate: int, pause: int) -> bytes:
    """H.264 in 4:2:0 with even sides and its index first, as PowerPoint and QuickTime like it."""
    import av  # Large, and only a worker needs it.
    from av.video.frame import PictureType
    from av.video.reformatter import Interpolation, VideoReformatter

    width, height = (side // 2 * 2 for side in _opened(frames[0]).size)
    converter = VideoReformatter()

    # FFmpeg's decoders are quicker than Pillow's, and spare each frame two copies.
    decoders = {
        "JPEG": av.CodecContext.create("mjpeg", "r"),
        "PNG": av.CodecContext.create("png", "r"),
    }

    def pictures() -> Iterator[av.VideoFrame]:
        for content in frames:
            try:
                (frame,) = decoders[str(_opened(content).format)].decode(av.Packet(content))
            except av.FFmpegError as error:
                raise ValueError(error) from None
            frame = converter.reformat(
                frame,
                width,
                height,
                "yuv420p",
                "ITU601",
                "ITU709",
                # Quicker rounding would tint the white.
                Interpolation.BILINEAR | Interpolation.ACCURATE_RND,
                src_color_range="JPEG",
                dst_color_range="MPEG",
            )
            frame.pict_type = PictureType.NONE  # Or each would be a key frame, as a JPEG is.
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


def _gif(frames: list[bytes], rate: int, pause: int) -> bytes:
    # One palette keeps the scene from flickering, and the last frame has every path's colour.
    palette = _opened(frames[-1]).convert("RGB").quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    durations = [1000 // rate] * (len(frames) - 1) + [1000 * (pause + 1) // rate]
    images = (
        _opened(frame).convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE)
        for frame in frames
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
