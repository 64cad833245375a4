"""`beet soundalike analyze`, `learn`, `status` and `evaluate`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from beets import ui

from ..errors import RUN_ANALYZE, SoundalikeError
from ..phrases import counted, listed, one_line, shown
from . import output
from .options import refuse

if TYPE_CHECKING:
    import optparse
    from collections.abc import Iterable, Iterator

    from ..api import Soundalike
    from ..engine.status import Learned, Status

HEADINGS = {
    "albums": "Album completion (Logan): how often the hidden track is among the first, in %",
    "across_artists": "Across artists: average precision at finding a track's genre, in %",
    "playlists": "Playlist completion (Shao): 5 seeds and 50 suggestions. Recall and rounds won "
    "are in %;\nartists, distance and clusters measure the variety of the first 10",
    "new_artists": "New artists: the share of the first 10 that are in the playlist, in %,\n"
    "among artists that nothing was learned from",
}


def analyze(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> None:
    if options.scheduler:
        refuse(options, "--scheduler", "--jobs")
    elif options.path_map:
        raise SoundalikeError("--path-map needs --scheduler")
    if soundalike.is_empty():
        raise SoundalikeError("the library is empty: add music with `beet import`")
    soundalike.analyse(
        args or None,
        retry=options.retry,
        jobs=options.jobs,
        scheduler=options.scheduler,
        path_map=options.path_map or [],
    )


def learn(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> None:
    learned = soundalike.learn()
    _print(_sources(soundalike, learned, examples=True), _changes(learned), _taste(learned))


def status(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> None:
    found = soundalike.status()
    _print(_files(found))
    if found.learned:
        _print(_sources(soundalike, found.learned), _taste(found.learned))


def evaluate(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> None:
    results = soundalike.evaluate(options.method or soundalike.methods, options.combine)
    if options.json:
        output.print_json(results)
    else:
        _print(_as_text(results))


def _print(*parts: Iterable[str]) -> None:
    for lines in parts:
        for line in lines:
            ui.print_(line)


def _files(status: Status) -> Iterator[str]:
    yield f"Analysed: {status.analysed:,} of {counted(status.tracks, 'track')}"
    for files, heading in (
        (status.changed, "Retagged, moved or replaced since, and due a quick check"),
        (status.new, "Not analysed yet"),
    ):
        if files:
            yield f"{heading}: {len(files):,} ({RUN_ANALYZE})"
    if status.incomplete:
        yield f"Without MusiCNN, or tempo and key, so far: {status.incomplete:,} ({RUN_ANALYZE})"
    for files, heading in (status.failed, "Failed"), (status.missing, "Missing"):
        if files:
            yield listed(f"{heading}: {len(files):,}", list(map(str, files)), most=len(files))
    for query in status.idle_excludes:
        yield f"soundalike.exclude: no track matches {query}"


def _sources(soundalike: Soundalike, learned: Learned, *, examples: bool = False) -> Iterator[str]:
    settings = soundalike.settings
    if not (settings.playlists or settings.history or settings.subsonic or learned.sources):
        yield "No playlists to learn from: set soundalike.playlists or soundalike.history."
        return
    runs = f" and {counted(learned.runs, 'listening run')}" if settings.history else ""
    read = counted(learned.playlists, "playlist") + runs
    yield f"Learned from {read}, with {counted(learned.tracks, 'track')}."
    for path in learned.unreachable:
        yield f"  {shown(path)}: not found"
    if ours := sum(source.is_all_suggested for source in learned.sources):
        yield f"  {counted(ours, 'playlist')} with only this plugin's suggestions: left out"
    for source in learned.sources:
        if source.notes and not source.is_all_suggested:
            yield f"  {source.name}: {'; '.join(source.notes)}"
        if examples:
            yield from (f"    {one_line(entry)}" for entry in source.unmatched)


def _changes(learned: Learned) -> Iterator[str]:
    groups = {"New": learned.new, "Changed": learned.changed, "Gone or ignored": learned.gone}
    for heading, names in groups.items():
        if names:
            yield listed(f"{heading}: {counted(len(names), 'file')}", names)
    if learned.sources and not any(groups.values()):
        yield "No file has changed since it was last learned from."


def _taste(learned: Learned) -> Iterator[str]:
    if not learned.signals:
        return
    if learned.sounds:
        words = ", ".join(f"{word} ({count})" for word, count in learned.sounds.items())
        yield f"What your playlists sound like, and how many do: {words}."
    if learned.leans:
        yield "Aspects of sound that your playlists weigh most, as % of the weight gained or lost:"
        by_gain = sorted(learned.aspects.items(), key=lambda one: one[1].equal - one[1].share)
        for name, (share, equal, before) in by_gain:
            now, old = f"{100 * (share - equal):+.0f}", f"{100 * (before - equal):+.0f}"
            yield f"  {name:12}{now:>4}" + (f"  (was {old})" if old != now else "")
    else:
        yield "Your playlists show no clear leaning to any aspect of sound yet."
    weights = ", ".join(f"{name} {weight:.1f}" for name, (weight, _) in learned.signals.items())
    yield f"Weights in the blend: {weights}."


def _as_text(results: dict[str, Any]) -> Iterator[str]:
    used, total = results["tracks"], results["library_tracks"]
    yield f"Measured on {used:,} of {total:,} analysed tracks, with 95% intervals."
    for kind, heading in HEADINGS.items():
        yield f"\n{heading}"
        yield results[kind]["note"]
        if methods := results[kind]["methods"]:
            measures = list(next(iter(methods.values())))
            # Eight columns would not fit a terminal, so Logan's relaxed scores go below.
            for some in ([m for m in measures if ("relaxed" in m) == r] for r in (False, True)):
                if some:
                    yield from _table(methods, some)


def _table(methods: dict[str, dict[str, dict[str, float]]], measures: list[str]) -> Iterator[str]:
    yield f"\n{'':12}" + "".join(f"{measure.replace('_', ' '):>15}" for measure in measures)
    for name, row in methods.items():
        cells = (f"{row[m]['mean']:.1f} ±{row[m]['margin']:4.1f}" for m in measures)
        yield f"{name:12}" + "".join(f"{cell:>15}" for cell in cells).rstrip()
