import type { Action as BunniesAction } from "../gen/arena/wire/bad_bunnies/v1/Action";
import type { View as BunniesView } from "../gen/arena/wire/bad_bunnies/v1/View";
import type { View as JokersView } from "../gen/arena/wire/good_joker_bad_joker/v1/View";
import type { GameEnd } from "../gen/arena/wire/v1/GameEnd";
import type { GenericView } from "../gen/arena/wire/v1/GenericView";
import type { Turn } from "../gen/arena/wire/v1/Turn";
import { unpackBunniesView, unpackGenericView, unpackJokersView } from "./protos";

/** One is made for each game, so its fields can remember earlier turns. */
export class Strategy {
  /** Set it in `choose` to see a text beside the move in replays: `this.note = "a bluff";` */
  note = "";

  /** Returns an index into `turn.legal`. A view lists its `actions` in the same order. */
  choose(turn: Turn): number {
    const bunnies = unpackBunniesView(turn.view);
    if (bunnies) return this.playBadBunnies(bunnies);
    const jokers = unpackJokersView(turn.view);
    if (jokers) return this.playGoodJokerBadJoker(jokers);
    const generic = unpackGenericView(turn.view);
    if (generic) return this.playAnotherGame(generic, turn.legal);
    return 0; // Legal in any other game.
  }

  /** For a game that takes JSON in place of a label. `turn.example` is a random action. */
  chooseOpen(turn: Turn): unknown {
    return JSON.parse(turn.example);
  }

  /** Gets the scores, the places and the last view, even if this seat never had a turn. */
  gameOver(_end: GameEnd): void {}

  /** For plug-ins and OpenSpiel, whose views hold `text`, `json` and `numbers`. */
  private playAnotherGame(_view: GenericView, _legal: string[]): number {
    return 0;
  }

  /** Makes the tightest call, saves its jokers, and keeps a hand that is rich in them. */
  private playBadBunnies(view: BunniesView): number {
    return indexOfBest(view.actions, (action) => {
      switch (action.kind) {
        case "ACTION_KIND_PLAY":
          return -costOfPlaying(action);
        case "ACTION_KIND_KEEP":
          return 3 * view.hand.filter(isJoker).length;
        case "ACTION_KIND_DITCH":
          return view.hand.length;
        default:
          return -100; // Passing gives the round away.
      }
    });
  }

  /**
   * Makes the largest throw, and lays the rank of which it can see the most: the next seat is the
   * least likely to hold that one.
   */
  private playGoodJokerBadJoker(view: JokersView): number {
    if (view.phase !== "PHASE_LAY") {
      return indexOfBest(view.actions, (action) => action.cards.length);
    }
    const seen = [...view.hand, ...view.discards, view.gameCard];
    return indexOfBest(
      view.actions,
      (action) => seen.filter((card) => card?.rank === action.cards[0].rank).length,
    );
  }
}

/** Roughly, how many values the next seat may answer with. */
function costOfPlaying({ card, call }: BunniesAction): number {
  if (isJoker(card)) return 50 - card;
  if (call === "CALL_DOUBLE") return 0;
  return call === "CALL_HIGHER" ? 14 - card : card - 1;
}

function isJoker(card: number): boolean {
  return card === 1 || card === 7;
}

/** A tie goes to the first. */
function indexOfBest<Action>(actions: Action[], merit: (action: Action) => number): number {
  const merits = actions.map(merit);
  return merits.indexOf(Math.max(...merits));
}
