"""`beet similar`, `beet completeset`, `beet journey` and `beet soundalike mixes`."""

import optparse
import random
import sys

from beets import ui

from ..api import DEFAULT_COUNT, JOURNEY_COUNT, Options, Soundalike, Tracklist
from ..errors import SoundalikeError
from ..limits import ORDERS, one_of
from ..phrases import counted, one_line, shown
from . import output, tell
from .options import refuse, user_path

FOR_TRACKS_ONLY = (
    *("--time", "--explain", "--shuffle", "--seed"),
    *("--same-album", "--versions", "--min-match"),
)
FOR_SUGGESTING = (
    *("--append", "--time", "--from", "--unlike", "--explain", "--variety"),
    *("--per-artist", "--same-album", "--versions", "--shuffle", "--seed", "--min-match"),
)


def similar(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> None:
    if not "".join(args).strip():
        raise SoundalikeError("give a query for the seed, as in `beet similar title:Yesterday`")
    output.check_output(options)
    count = DEFAULT_COUNT if options.limit is None else options.limit
    steering = _steering(soundalike, options)
    if options.order != "score" and (options.album or options.artists):
        raise SoundalikeError(f"--order {options.order} orders tracks, not albums or artists")
    if options.album:
        refuse(options, "-a", *FOR_TRACKS_ONLY, "--artists")
        found = soundalike.similar_albums(soundalike.album_ids(args), count, **steering)
        output.tell_basis(soundalike, options, found)
        if options.output:
            output.write(options, soundalike.whole_albums(found))
        output.print_albums(options, found)
    elif options.artists:
        refuse(options, "--artists", *FOR_TRACKS_ONLY, "--output")
        found = soundalike.similar_artists(args, count, **steering)
        output.tell_basis(soundalike, options, found)
        if options.json or options.format:  # Each artist's closest track stands for them.
            output.print_tracks(options, {one.id: one.item for one in found}.values(), found)
        else:
            for one in found:
                ui.print_(one.track.artist)
    else:
        steering["same_album"] = options.same_album
        found = soundalike.similar(args, options.limit, minutes=options.time, **steering)
        output.tell_basis(soundalike, options, found)
        tracks = _ordered(soundalike, options, soundalike.tracklist(found))
        output.write(options, tracks)
        output.print_tracks(options, tracks, found)


def completeset(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> None:
    if only_order := options.limit == 0 and options.order != "score":
        refuse(options, "-n 0", *FOR_SUGGESTING, "--outliers")
    if options.append:
        refuse(options, "--append", "--output")
    elif options.pretend:
        raise SoundalikeError("--pretend needs --append")
    output.check_output(options)
    steering = _steering(soundalike, options)
    given = _given_set(soundalike, options, args)
    if only_order:
        ordered = _ordered(soundalike, options, given)
        if len(ordered.unusable) == len(set(given.ids)):
            raise SoundalikeError(f"no track of the set can be ordered: {ordered.unusable[0]}")
        output.tell_caveats(soundalike, ordered.unusable)
        output.write(options, ordered)
        output.print_tracks(options, ordered)
    elif options.outliers:
        refuse(options, "--outliers", *FOR_SUGGESTING, "--output")
        if options.combine == "model" or options.order != "score":
            raise SoundalikeError("--outliers does not go with --combine model or --order")
        found = soundalike.outliers(
            given, options.limit, method=options.method, combine=options.combine
        )
        output.tell_caveats(soundalike, found.unusable, found.missing)
        output.print_tracks(options, soundalike.tracklist(found), found)
    else:
        # A playlist written over itself must not lose what did not match.
        if options.output and given.file and not given.is_at(user_path(options.output)):
            given = given.without_unmatched()
        _complete(soundalike, options, given, steering)


def journey(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> None:
    if args or not (options.start and options.end):
        raise SoundalikeError("give one query after --start and one after --end, each in quotes")
    if options.time is not None:
        refuse(options, "-t", "--limit")
    output.check_output(options)
    found = soundalike.journey(
        _union(soundalike, options.start),
        _union(soundalike, options.end),
        JOURNEY_COUNT if options.limit is None else options.limit,
        minutes=options.time,
        within=_candidates(soundalike, options),
        variety=options.variety,
    )
    output.tell_caveats(soundalike, found.unusable, found.missing)
    start, *between, end = soundalike.ids(found)
    tracks = soundalike.tracklist(start).plus(between).plus([end], suggested=False)
    output.write(options, tracks)
    output.print_tracks(options, tracks, found)


def mix(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> None:
    output.check_output(options)
    within = _candidates(soundalike, options)
    if "".join(args).strip():
        matching = set(soundalike.ids(args))
        within = matching if within is None else within & matching
    name, tracks = soundalike.mix(
        within,
        options.limit,
        minutes=options.time,
        familiar=options.familiar,
        variety=options.variety,
        shape=options.shape,
        order=options.order,
        seed=options.seed,
        also_for=options.listener or (),
    )
    # Its size is told, as it may be less than was asked for.
    minutes = counted(round(tracks.seconds() / 60), "minute")
    tell(f"{one_line(name)}: {counted(len(tracks), 'track')}, {minutes}.")
    output.tell_caveats(soundalike, ())
    output.write(options, tracks)
    output.print_tracks(options, tracks)


def mixes(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> None:
    drawn = soundalike.mixes(
        options.limit, tracks=options.tracks, seed=options.seed, numbered=options.numbered
    )
    for name in soundalike.settings.mixes.keys() - dict(drawn).keys():
        tell(f"No track is left for the mix {one_line(name)}.")
    if options.pretend:
        ui.print_("\n".join(f"{name}: {counted(len(tracks), 'track')}" for name, tracks in drawn))
    else:
        ui.print_("\n".join(map(shown, soundalike.write_mixes(drawn))))


def _complete(
    soundalike: Soundalike, options: optparse.Values, given: Tracklist, steering: Options
) -> None:
    found = soundalike.complete(given, options.limit, minutes=options.time, **steering)
    output.tell_basis(soundalike, options, found)
    new = soundalike.tracklist(found)
    whole = given.plus(new.ids)
    if options.order != "score" and options.output:
        whole = _ordered(soundalike, options, whole)
        places = {i: place for place, i in enumerate(whole.ids)}
        new = soundalike.tracklist(sorted(new.ids, key=places.__getitem__))
    else:
        new = _ordered(
            soundalike, options, new, given if options.append and given.slots[-1].id else None
        )
    output.write(options, whole)
    if options.pretend:
        tell(f"Would add {counted(len(new), 'track')} to {shown(options.playlist)}.")
    elif options.append and given.append and new:
        kept = output.where_kept(given.append(new.ids))
        tell(f"Added {counted(len(new), 'track')} to {shown(options.playlist)}.{kept}")
    output.print_tracks(options, new, found)


def _ordered(
    soundalike: Soundalike,
    options: optparse.Values,
    tracks: Tracklist,
    after: Tracklist | None = None,
) -> Tracklist:
    if options.order == "score":
        return tracks
    return soundalike.order(tracks, after=after, dj=options.order == "dj")


def _given_set(soundalike: Soundalike, options: optparse.Values, args: list[str]) -> Tracklist:
    if bool("".join(args).strip()) == bool(name := options.playlist):
        raise SoundalikeError("give the set as either a query or --playlist FILE")
    if not name:
        if options.append:
            raise SoundalikeError("--append needs --playlist")
        return soundalike.tracklist(args, as_listed=bool(options.output))
    playlist = soundalike.playlist(sys.stdin.buffer if name == "-" else name)
    if options.append and not playlist.append:
        raise SoundalikeError(
            f"cannot use {playlist.name}: --append adds to M3U files only: write one with -o"
        )
    output.tell_unmatched(playlist)
    return playlist


def _steering(soundalike: Soundalike, options: optparse.Values) -> Options:
    one_of("order", options.order, ORDERS)
    is_random = options.shuffle and options.seed is None
    return Options(
        within=_candidates(soundalike, options),
        unlike=_union(soundalike, options.unlike or []),
        variety=options.variety,
        per_artist=options.per_artist,
        min_match=options.min_match,
        versions=options.versions,
        shuffle=random.randrange(2**32) if is_random else options.seed,
        method=options.method,
        combine=options.combine,
        explain=options.explain,
    )


def _candidates(soundalike: Soundalike, options: optparse.Values) -> set[int] | None:
    queries = getattr(options, "from")
    return _union(soundalike, queries) if queries else None


def _union(soundalike: Soundalike, queries: list[str]) -> set[int]:
    return {i for query in queries for i in soundalike.ids(query)}
