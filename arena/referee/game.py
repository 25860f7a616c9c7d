"""One game under a clock: its turns, its faults and its outcome."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from math import inf

from google.protobuf import any_pb2
from google.protobuf.message import Message

from arena.games.guards.errors import GameError
from arena.games.interface.chance import Chance
from arena.games.interface.game import Observer, partners_differ
from arena.games.interface.open_actions import IllegalActionError, compact
from arena.games.packing import Memo, field_heads
from arena.games.rules import Rules
from arena.model.keys import chance_seed, derive, derive_number
from arena.model.protocol import NOTE_BYTES
from arena.model.results import (
    POSITION,
    Action,
    Failure,
    Fault,
    FaultKind,
    GameRecord,
    Outcome,
    Slot,
    places_by,
)
from arena.model.settings import Clock
from arena.model.text import cut_to, one_line, printable
from arena.referee.adjudicator import Adjudicator
from arena.schedules.seating import Dealer, record_id, seat_game_id
from arena.wire.v1.bot_pb2 import GameEnd, Turn

_REASON_LENGTH, _ACTION_LENGTH = 500, 2000
_SHOWN_RETRIES = 3
_MOST_MS = 2**32 - 1
_LABELS = Memo[str, bytes](lambda label: Turn(legal=[label]).SerializeToString())
_VALUE_HEADS, _VIEW_HEADS = field_heads(any_pb2.Any, "value"), field_heads(Turn, "view")
_VIEW_STARTS = Memo[int, bytes](
    lambda size: _VIEW_HEADS[len(_VALUE_HEADS[size]) + size] + _VALUE_HEADS[size]
)
_VIEW_TYPES = Memo[type[Message], str](lambda it: f"type.googleapis.com/{it.DESCRIPTOR.full_name}")


class RefereedGame:
    """One game in progress. It knows seats by number; the bots' names only go into its record."""

    def __init__(
        self,
        rules: Rules,
        slot: Slot,
        deal: bytes,
        bots: tuple[str, ...],
        absent: Collection[int] = (),
        own_clocks: Mapping[str, Clock] | None = None,
        position: str = "",
    ) -> None:
        self.slot = slot
        self._rules = rules
        self._bots = bots
        self._deal = deal
        self.state = rules.start(deal, position)
        self._observer = Observer(game := rules.game, self.state, rules.players)
        seats = range(rules.players)
        self._view_url = _VIEW_TYPES[game.view_type]
        self._names = [seat_game_id(deal, slot.rotation, seat) for seat in seats]
        self._clocks = [(own_clocks or {}).get(bot, rules.clock) for bot in bots]
        self._move_seconds = [it.move_ms / 1000 for it in self._clocks]
        self._time_left = [it.move_ms / 1000 + it.reserve_ms / 1000 for it in self._clocks]
        self._has_increments = any(it.increment_ms for it in self._clocks)
        self._notes: tuple[dict[int, str], ...] = ()
        self.evaluation: float | None = None
        """That of the bot which has just answered."""
        self._rejected: list[Failure] = []
        self._retry_seconds = 0.0
        """These two are of the turn that is being asked."""
        self._turn_heads = [self._turn_head(seat) for seat in seats]
        self._actions: list[Action] = [POSITION + position] if position else []
        self.step = 0
        """The steps that have been played. Moves that are chosen at once are one step."""
        self._opening = len(self._actions)
        self._longest = rules.longest_game
        uses_evaluations = rules.adjudication.uses_evaluations
        self.adjudicator = Adjudicator(rules.adjudication) if uses_evaluations else None
        self.verdict = ""
        self.is_cut_off = False
        """Whether it is drawn, as it was not played to its end."""
        self.is_decided = False
        """Whether forfeits have ended it, though seats of the same step may still be asked."""
        self.is_abandoned = False
        self._move_times: tuple[list[float], ...] = tuple([] for _ in seats)
        self._faults: list[Fault] = []
        self._absent = tuple(sorted(absent))
        self._out = set(self._absent)
        self._team_of = rules.team_of
        self.legal: Sequence[str] = ()
        """The labels of the seat to act. An open turn has none."""
        self._seat = 0
        self.last_chooser: int | None = None
        """The seat whose bot was the last to be asked."""
        self.waiting_for: int | None = None
        """The seat to act; None once the game is over."""
        self._look()

    def _turn_head(self, seat: int) -> bytes:
        """What all the seat's turns share, until its reserve changes."""
        head = Turn(
            game_id=self._names[seat],
            seat=seat,
            seed=derive_number(chance_seed(self._deal), "bot", self.slot.rotation, seat),
            time_left_ms=min(_MOST_MS, int(self._time_left[seat] * 1000)),
            move_ms=self._clocks[seat].move_ms,
            increment_ms=self._clocks[seat].increment_ms,
            retries=self._rules.retries,
        )
        head.view.type_url = self._view_url
        return head.SerializeToString()

    def _look(self) -> None:
        seat = self.state.seat
        if seat is None or (self._out and self._teams_left() < 2):
            self.waiting_for = None
        elif self.step >= self._longest:
            self.cut_off()
        elif self.adjudicator and (verdict := self._verdict(self.adjudicator)):
            self.adjudicate(verdict)
        else:
            self._seat = self.waiting_for = seat
            self.legal = self.state.legal()

    def _verdict(self, adjudicator: Adjudicator) -> str | None:
        return None if self.state.is_within_step else adjudicator.verdict(self.step)

    def adjudicate(self, verdict: str) -> None:
        self._actions.append(verdict)
        self.waiting_for, self.verdict = None, verdict

    def _look_within_step(self) -> None:
        """Seats that choose at once are all asked, or the last would be safe from any fault."""
        self.waiting_for = None
        while self.state.pass_over():
            seat, legal = self.state.seat, self.state.legal()
            if seat is not None and seat not in self._out and len(legal) != 1:
                self._seat = self.waiting_for = seat
                self.legal = legal
                return

    def cut_off(self) -> None:
        """Ends the game where it stands, as a draw."""
        self.waiting_for, self.is_cut_off = None, True

    def lift_step_limit(self) -> None:
        self._longest, self.is_cut_off = inf, False
        self._look()

    def end_unasked(self) -> None:
        """Ends a decided game without asking the other seats of its last step."""
        self.waiting_for = None

    def _teams_left(self) -> int:
        return len({team for seat, team in enumerate(self._team_of) if seat not in self._out})

    def choose(self, action: Action, *, earns_time: bool = True) -> None:
        self._actions.append(action)
        if self._has_increments and earns_time:
            self._time_left[self._seat] += self._clocks[self._seat].increment_ms / 1000
            self._turn_heads[self._seat] = self._turn_head(self._seat)
        if self.is_decided:
            self._look_within_step()
            return
        self.state.apply(action if isinstance(action, str) else self.legal[action])
        self.step += not self.state.is_within_step
        self._look()

    def judge(self, text: str) -> str | Failure:
        """Returns the open action of the seat to act as it is stored, or why it is illegal."""
        try:
            self.state.validate(self._seat, action := compact(text))
        except IllegalActionError as error:
            reason = one_line(str(error), _REASON_LENGTH)
            return Failure(FaultKind.ILLEGAL, reason, action=one_line(text, _ACTION_LENGTH))
        return action

    def reject(self, failure: Failure, seconds: float) -> bool:
        """Returns whether the seat gets another try. All its tries share the time of one move."""
        if failure.kind is not FaultKind.ILLEGAL or len(self._rejected) >= self._rules.retries:
            return False
        self._rejected.append(failure)
        self._retry_seconds += seconds
        return True

    def _drawn(self, number: int) -> Action:
        """Turns a random number into an action of the seat to act."""
        return number % len(self.legal) if self.legal else self._random_action(b"%d" % number)

    def _random_action(self, seed: bytes) -> str:
        text: str = self.state.random_action(self._seat, Chance(seed))
        return text

    def play_opening(self, numbers: Iterable[int | str]) -> None:
        """A book has a number or a label for each action. Otherwise a number plays a whole step."""
        for number in numbers:
            if isinstance(number, str):
                self._play_label(number)
                continue
            while self.waiting_for is not None:
                self.choose_for_opening(self._drawn(number))
                if self._rules.openings.book or not self.state.is_within_step:
                    break
                number = derive_number(b"opening", number)

    def _play_label(self, label: str) -> None:
        if self.waiting_for is not None:
            if label not in self.legal:
                raise GameError(self._rules.game_id, f"has no move '{label}', which its book gave")
            self.choose_for_opening(self.legal.index(label))

    def choose_for_opening(self, action: Action) -> None:
        self.choose(action, earns_time=False)
        self._opening += 1

    def needs(self, seat: int) -> bool:
        """Whether the seat may still be asked for a decision."""
        return self.waiting_for is not None and seat not in self._out

    def automatic_choice(self) -> Action | None:
        """The next choice if it is forced or the substitute's, and None if a bot must be asked."""
        if len(self.legal) == 1:
            return 0
        if self._seat in self._out:
            parts = ("substitute", self.slot.rotation, self._seat, self.step)
            return self._drawn(derive_number(chance_seed(self._deal), *parts))
        return None

    def time_left(self) -> float:
        return self._time_left[self._seat] - self._retry_seconds

    def move_seconds(self) -> float:
        return self._move_seconds[self._seat] - self._retry_seconds

    def moment(self) -> str:
        """Names this game and its step, in the form of `Printed`."""
        step = "end" if self.waiting_for is None else self.step
        return f"{record_id(self._deal, self.slot.rotation)}:{step}"

    def note(self, text: str, most_bytes: int = NOTE_BYTES) -> None:
        """Keeps a note on the decision of the seat to act. Only a long one keeps its lines."""
        text = printable(text[: 4 * most_bytes]).strip()
        is_short = most_bytes <= NOTE_BYTES
        self._keep_note(cut_to(" ".join(text.split()) if is_short else text, most_bytes))

    def _keep_note(self, text: str) -> None:
        self._notes = self._notes or tuple({} for _ in self._bots)
        self._notes[self._seat][self.step] = text

    @property
    def last_note(self) -> str | None:
        """That of the seat to act, in this step."""
        return self._notes[self._seat].get(self.step) if self._notes else None

    def packed_turn(self, dialect: str = "") -> bytes:
        """Returns the turn of the seat to act, serialised, and still without its id."""
        if dialect:
            legal, told = self._rules.game.dialects[dialect](self.state, self._seat)
            turn = Turn(legal=legal)
            turn.view.value = told.SerializeToString()
            return self._head() + turn.SerializeToString()
        view = self._observer.packed_view(self._seat)
        labels = map(_LABELS.__getitem__, self.legal) if self.legal else [self._packed_example()]
        return b"".join([self._head(), *labels, _VIEW_STARTS[len(view)], view])

    def _head(self) -> bytes:
        if not self._rejected:
            return self._turn_heads[self._seat]
        head = Turn.FromString(self._turn_heads[self._seat])
        head.rejected, head.retries = self._rejected[-1].reason, head.retries - len(self._rejected)
        head.time_left_ms = max(0, min(_MOST_MS, int(self.time_left() * 1000)))
        head.move_ms = max(0, int(self.move_seconds() * 1000))
        return head.SerializeToString()

    def _packed_example(self) -> bytes:
        seed = derive(chance_seed(self._deal), "example", self.slot.rotation, self._seat, self.step)
        return Turn(example=self._random_action(seed)).SerializeToString()

    def fill_turn(self, turn: Turn, dialect: str = "") -> None:
        turn.MergeFromString(self.packed_turn(dialect))

    def retell(self, seat: int) -> None:
        """Makes the seat's next view hold all the events so far, for a process that is new."""
        self._observer.start_over(seat)

    def charge(self, seconds: float) -> None:
        """Counts a decision asked of the seat to act."""
        seat = self.last_chooser = self._seat
        if self._rejected:
            seconds += self._end_retries()
        if self.adjudicator:
            self.adjudicator.hear(seat, self.evaluation)
        self._move_times[seat].append(seconds)
        if seconds > self._move_seconds[seat]:
            reserve = max(0.0, self._time_left[seat] - seconds)
            self._time_left[seat] = self._move_seconds[seat] + reserve
            self._turn_heads[seat] = self._turn_head(seat)

    def _end_retries(self) -> float:
        """Keeps the first rejected answers beside the move, and returns the time of them all."""
        rejected = (f"{it.action} {it.reason}".strip() for it in self._rejected[:_SHOWN_RETRIES])
        shown = "".join(f"(Rejected: {cut_to(it, NOTE_BYTES)}) " for it in rejected)
        self._keep_note(f"{shown}{self.last_note or ''}".strip())
        seconds, self._rejected, self._retry_seconds = self._retry_seconds, [], 0.0
        return seconds

    def forfeit(self, seat: int, failure: Failure) -> None:
        """The bot forfeits with all the seats of its team."""
        self._faults.append(Fault(seat, self.step, failure))
        self._out.update(at for at, team in enumerate(self._team_of) if team == self._team_of[seat])
        was_asked = seat == self.waiting_for and self._move_times[seat]
        if was_asked and self._teams_left() < 2:
            self.is_decided = True
            self._look_within_step()
        else:
            self._look()

    def abandon(self) -> None:
        """Ends a game whose rules have failed. It has no result."""
        self.is_abandoned = True
        self.waiting_for = None

    @cached_property
    def _result(self) -> tuple[tuple[float, ...], tuple[int, ...]]:
        """The scores and the places, which are asked for only once the game is over."""
        scores = tuple(self.state.scores())
        if winner := self.verdict[1:]:
            worst, best = self._rules.game.score_range(2, self._rules.options) or (0, 1)
            scores = (best, worst) if winner == "0" else (worst, best)
            return scores, tuple(places_by(scores))
        own = [1] * len(scores) if self.is_cut_off or self.verdict else self.state.places()
        places = final_places(own, self._out)
        if partners_differ(self._team_of, places):
            raise GameError(self._rules.game_id, f"gave partners different places: {places}")
        return scores, places

    @property
    def scores(self) -> Sequence[float]:
        return self._result[0] if self.verdict else self.state.scores()

    def ending(self, seat: int) -> GameEnd:
        scores, places = self._result
        end = GameEnd(game_id=self._names[seat], seat=seat, scores=scores, places=places)
        if self._out:
            end.forfeited.extend(sorted(self._out))
            end.fault = next((it.failure.reason for it in self._faults if it.seat == seat), "")
        view = end.view
        view.type_url, view.value = self._view_url, self._observer.packed_view(seat)
        return end

    def record(self) -> GameRecord:
        outcome = Outcome(
            *self._result,
            actions=self._actions,
            move_times=self._move_times,
            faults=tuple(self._faults),
            absent=self._absent,
            opening=self._opening,
            notes=self._notes,
        )
        return GameRecord(self.slot, self._deal, self._bots, outcome)


def opened_game(
    rules: Rules,
    dealer: Dealer,
    slot: Slot,
    deal: bytes,
    absent: Collection[int] = (),
    own_clocks: Mapping[str, Clock] | None = None,
    kind: type[RefereedGame] | None = None,
) -> RefereedGame:
    """Returns a game whose opening is played."""
    row = dealer.opening(slot, deal, rules.openings)
    position, moves = (row[0], row[1:]) if row and isinstance(row[0], str) else ("", row)
    game = (kind or RefereedGame)(
        rules, slot, deal, dealer.seats(slot), absent, own_clocks, position
    )
    game.play_opening(moves)
    return game


def final_places(own: Sequence[int], out: Collection[int]) -> tuple[int, ...]:
    """The game's own places, except that the seats which are out share the last."""
    if not out:
        return tuple(own)
    merits = [-inf if seat in out else -place for seat, place in enumerate(own)]
    return tuple(places_by(merits))
