"""Suggestions, journeys, orders and mixes that change no playlist."""

from typing import TYPE_CHECKING, Annotated

from flask import Blueprint, request
from msgspec import Meta, field

from ...api import Options, Suggestions
from ...errors import SoundalikeError
from ...phrases import counted, shown
from ...playlists.edits import Id, Ids
from ..forms import Count, Form, Json, QueryText, body, parameters, track_json
from ..live import api

if TYPE_CHECKING:
    from ...engine.mixes import Mix

routes = Blueprint("suggestions", __name__)

MOST_AT_ONCE = 2000
Seeds = Annotated[list[Id], Meta(max_length=MOST_AT_ONCE)]


class Filtering(Form):
    variety: float | None = None
    filter: QueryText = ""

    def within(self) -> list[int] | None:
        return api().browser.ids(self.filter) if self.filter.strip() else None


class Steering(Filtering):
    method: str = "blend"
    combine: str | None = None
    shuffle: Id | None = None
    per_artist: Id | None = None
    min_match: float | None = None
    same_album: bool = True
    versions: bool = False
    listening: bool = False

    def options(self, *, explain: bool) -> Options:
        return Options(
            within=self.within(),
            variety=self.variety,
            method=self.method,
            combine=self.combine,
            shuffle=self.shuffle,
            per_artist=self.per_artist,
            min_match=self.min_match,
            same_album=self.same_album,
            versions=self.versions,
            listening=self.listening,
            explain=explain,
        )


class Asking(Steering):
    playlist: Id | None = None
    seeds: Seeds = field(default_factory=list)
    unlike: Seeds = field(default_factory=list)
    heard: Ids = field(default_factory=list)
    count: Count | None = None
    minutes: float | None = None


class Travelling(Filtering, kw_only=True):
    start: Id
    end: Id
    count: int = 12
    minutes: float | None = None
    heard: Ids = field(default_factory=list)


class Ordering(Form):
    ids: Ids
    after: Id | None = None
    dj: bool = False


class Judging(Form):
    ids: Seeds
    count: Count | None = None


class MixingOne(Filtering):
    count: int | None = None
    minutes: float | None = None
    familiar: float | None = None
    shape: str | None = None
    order: str = "flow"
    seed: Id | None = None


class Mixing(Form):
    count: int = 5
    tracks: int = 25
    seed: Id | None = None
    numbered: bool = False

    def draw(self) -> list["Mix"]:
        return api().mixes(self.count, tracks=self.tracks, seed=self.seed, numbered=self.numbered)


@routes.post("/suggestions")
def suggestions() -> Json:
    wanted = body(Asking)
    if wanted.playlist is None and not wanted.seeds:
        raise SoundalikeError("give a playlist or some seeds")
    if wanted.playlist is None:
        given = api().tracklist(wanted.seeds)
    else:
        given = api().saved_tracklist(api().saved.open(wanted.playlist)).with_seeds(wanted.seeds)
    if not given.seeds:
        return {"suggestions": [], "note": "Add a track from your library to get suggestions."}
    options = wanted.options(explain=True) | {"unlike": wanted.unlike, "heard": wanted.heard}
    count = wanted.count or (None if wanted.minutes is None else MOST_AT_ONCE)
    found = api().complete(given, count, minutes=wanted.minutes, **options)
    return {
        "suggestions": [
            {
                "track": track_json(one.track),
                "score": round(one.score, 6),
                "match": one.match,
                "seed": one.seed and track_json(one.seed),
                "reasons": one.reasons,
            }
            for one in found
        ],
        "note": note_on(found),
    }


@routes.post("/journey")
def journey() -> Json:
    wanted = body(Travelling)
    found = api().journey(
        wanted.start,
        wanted.end,
        wanted.count,
        minutes=wanted.minutes,
        within=wanted.within(),
        heard=wanted.heard,
        variety=wanted.variety,
    )
    return {"tracks": [track_json(one.track) for one in found]}


@routes.post("/order")
def order() -> Json:
    wanted = body(Ordering)
    given = {track.id: track for track in api().tracks(wanted.ids)}
    ordered = api().order(wanted.ids, after=wanted.after, dj=wanted.dj)
    return {"tracks": [track_json(given[i]) for i in ordered.ids]}


@routes.post("/outliers")
def outliers() -> Json:
    wanted = body(Judging)
    return {"tracks": [track_json(one.track) for one in api().outliers(wanted.ids, wanted.count)]}


@routes.post("/mix")
def mix() -> Json:
    wanted = body(MixingOne)
    drawn = api().mix(
        wanted.within(),
        wanted.count,
        minutes=wanted.minutes,
        familiar=wanted.familiar,
        variety=wanted.variety,
        shape=wanted.shape,
        order=wanted.order,
        seed=wanted.seed,
        also_for=request.args.getlist("listener")[1:],
    )
    return _mix_json(drawn)


@routes.get("/mixes")
def mixes() -> Json:
    return {"mixes": list(map(_mix_json, parameters(Mixing).draw()))}


@routes.post("/mixes")
def write_mixes() -> Json:
    drawn = body(Mixing).draw()
    return {"paths": list(map(shown, api().write_mixes(drawn)))}


def _mix_json(drawn: "Mix") -> Json:
    return {"name": drawn.name, "tracks": list(map(track_json, api().tracks(drawn.tracks.ids)))}


def note_on(found: Suggestions) -> str:
    if not found:
        return f"No suggestions: {found.why_empty}."
    if found.unusable:
        return f"Left out {counted(len(found.unusable), 'track')} with no analysis."
    return found.shortfall if found.left_poor_ones else ""
