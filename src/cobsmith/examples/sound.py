"""The examples' sounds, as WAV files that every game plays: 22,050 Hz, 16 bits, mono."""

import wave
from collections.abc import Sequence
from io import BytesIO
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_RATE = 22_050
_LOUDNESS = 0.4 * 32767


class _Note(NamedTuple):
    """A glide from one pitch to another, in hertz."""

    start: float
    end: float
    seconds: float


def hum() -> bytes:
    return _wav([_Note(330, 520, 0.8)], overtones=(1, 0.5, 0.3), warble=0.03)


def squeak() -> bytes:
    notes = [_Note(950, 1500, 0.16), _Note(1400, 850, 0.24)]
    return _wav(notes, overtones=(1, 0.6, 0.35, 0.2), warble=0.015)


def jingle() -> bytes:
    notes = [_Note(pitch, pitch, 0.11) for pitch in (523, 659, 784, 659)]
    return _wav([*notes, _Note(1047, 1047, 0.3)], overtones=(1, 0, 0.33, 0, 0.2), warble=0)


def chime() -> bytes:
    notes = [_Note(988, 988, 0.1), _Note(1319, 1319, 0.45)]
    return _wav(notes, overtones=(1, 0.2, 0.1), warble=0)


def crunch() -> bytes:
    return _encoded(_bursts((0.07, 0.05, 0.13), dullness=6))


def rustle() -> bytes:
    return _encoded(_bursts((0.12, 0.1, 0.12, 0.25), dullness=2))


def _bursts(lengths: Sequence[float], dullness: int) -> NDArray[np.float64]:
    """Noise that dies away in each of `lengths` seconds. Averaging takes the hiss out of it."""
    fades = np.concatenate([np.linspace(1, 0, round(each * _RATE)) ** 2 for each in lengths])
    noise = np.random.default_rng(0).uniform(-1, 1, len(fades))
    return np.convolve(noise * fades, np.ones(dullness))


def _wav(notes: Sequence[_Note], overtones: Sequence[float], warble: float) -> bytes:
    return _encoded(np.concatenate([_play(note, overtones, warble) for note in notes]))


def _encoded(samples: NDArray[np.float64]) -> bytes:
    stream = BytesIO()
    with wave.open(stream, "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(2)
        file.setframerate(_RATE)
        file.writeframes((samples * _LOUDNESS / np.abs(samples).max()).astype(np.int16).tobytes())
    return stream.getvalue()


def _play(note: _Note, overtones: Sequence[float], warble: float) -> NDArray[np.float64]:
    time = np.arange(round(note.seconds * _RATE)) / _RATE
    pitch = np.linspace(note.start, note.end, len(time)) * (1 + warble * np.sin(90 * time))
    phase = 2 * np.pi * pitch.cumsum() / _RATE
    tone = sum(level * np.sin(n * phase) for n, level in enumerate(overtones, 1))
    # From silence to silence, or the note would click.
    envelope: NDArray[np.float64] = np.minimum(time / 0.01, 1) * np.linspace(1, 0, len(time))
    return envelope * tone
