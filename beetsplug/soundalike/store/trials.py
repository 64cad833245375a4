"""The rounds of the blind test, and a listener's answers to them."""

import json
from typing import NamedTuple

from ..errors import ConflictError, NotFoundError
from .database import Database

MOST_UNANSWERED = 100


class Trial(NamedTuple):
    lists: dict[str, list[int]]
    """Item ids by method, in the order in which they are shown."""
    best: str | None = None
    fitting: frozenset[int] = frozenset()


def add(db: Database, lists: dict[str, list[int]]) -> int:
    with db.writing() as tx:
        insert = "INSERT INTO soundalike_trials (listener, lists) VALUES (?, ?)"
        trial_id = tx.mutate(insert, [db.listener, json.dumps(lists)]) or 0
        forget = "DELETE FROM soundalike_trials WHERE best IS NULL AND id <= ?"
        tx.mutate(forget, [trial_id - MOST_UNANSWERED])
    return trial_id


def load(db: Database, trial_id: int) -> Trial:
    for trial in _trials(db, "id = ?", trial_id):
        return trial
    raise NotFoundError("there is no such round of the blind test: start another")


def answered(db: Database) -> list[Trial]:
    return _trials(db, "best NOT NULL")


def answer(db: Database, trial_id: int, answer: Trial) -> None:
    """The same answer may come twice, but no other: by then the methods are known."""
    with db.writing() as tx:
        if (earlier := load(db, trial_id)).best and earlier != answer:
            raise ConflictError("that round has been answered: start another")
        tx.mutate(
            "UPDATE soundalike_trials SET best = ?, fitting = ? WHERE id = ?",
            [answer.best, json.dumps(sorted(answer.fitting)), trial_id],
        )


def _trials(db: Database, where: str, *values: int) -> list[Trial]:
    rows = db.rows(
        f"""SELECT lists, best, coalesce(fitting, '[]') FROM soundalike_trials
            WHERE {db.mine} AND {where}""",
        *values,
    )
    return [Trial(json.loads(lists), best, frozenset(json.loads(ids))) for lists, best, ids in rows]
