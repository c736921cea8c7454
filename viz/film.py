"""Pictures piped through ffmpeg one at a time, so that a long film needs no more memory."""

import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import imageio_ffmpeg
import pygame

Pictures = Iterable[pygame.Surface]

LAST_PICTURE_CENTISECONDS = 250  # a GIF rests on its ending before it loops


def write_mp4(pictures: Pictures, path: Path, size: tuple[int, int], rate: float) -> None:
    # Players want even sides, and guess the colour space unless they are told it.
    convert = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p"
    options = f"-vf {convert} -colorspace bt709 -c:v libx264 -preset veryfast -crf 18"
    _encode(pictures, path, size, rate, f"{options} -movflags +faststart")


def write_gif(pictures: Pictures, path: Path, size: tuple[int, int], rate: float) -> None:
    """By way of a lossless film: choosing a palette in one pass would hold every picture."""
    whole, palette = path.with_name("whole.nut"), path.with_name("palette.png")
    _encode(pictures, whole, size, rate, "-c:v libx264rgb -qp 0 -preset ultrafast")
    _ffmpeg(f"-i {whole.name} -vf palettegen", palette)
    _ffmpeg(
        f"-i {whole.name} -i {palette.name} -lavfi paletteuse=dither=none:diff_mode=rectangle "
        f"-fps_mode passthrough -final_delay {LAST_PICTURE_CENTISECONDS}",
        path,
    )


WRITERS = {"gif": write_gif, "mp4": write_mp4}


def _encode(
    pictures: Pictures, path: Path, size: tuple[int, int], rate: float, options: str
) -> None:
    source = f"-f rawvideo -pixel_format bgr0 -video_size {size[0]}x{size[1]} -framerate {rate}"
    _ffmpeg(f"{source} -i - {options}", path, pictures)


def _ffmpeg(options: str, out: Path, pictures: Pictures = ()) -> None:
    """Runs in the folder of `out`, so that no path of the user's reaches ffmpeg's parser."""
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", *options.split(), out.name]
    log = out.with_suffix(".log")
    with log.open("wb") as errors:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=errors, cwd=out.parent)
    assert process.stdin
    try:
        with suppress(BrokenPipeError), process.stdin as pipe:  # the log says why it broke
            for picture in pictures:
                pipe.write(picture.get_buffer().raw)
        process.wait()
    finally:
        process.kill()
        process.wait()
    if process.returncode:
        reason = log.read_text(errors="replace").strip().partition("\n")[0]
        raise OSError(f"ffmpeg stopped with status {process.returncode}. {reason}".strip())
