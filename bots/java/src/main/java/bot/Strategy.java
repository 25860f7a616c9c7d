package bot;

import arena.wire.bad_bunnies.v1.Call;
import arena.wire.good_joker_bad_joker.v1.Phase;
import arena.wire.v1.GameEnd;
import arena.wire.v1.GenericView;
import arena.wire.v1.Turn;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import java.util.List;
import java.util.function.ToIntFunction;

/** One is made for each game, so its fields can remember earlier turns. */
final class Strategy {
  /** Set it in choose to see a text beside the move in replays: {@code note = "a bluff";} */
  String note = "";

  /** Returns an index into the turn's legal labels. A view lists its actions in the same order. */
  int choose(Turn turn) throws InvalidProtocolBufferException {
    Any view = turn.getView();
    if (view.is(arena.wire.bad_bunnies.v1.View.class)) {
      return playBadBunnies(view.unpack(arena.wire.bad_bunnies.v1.View.class));
    }
    if (view.is(arena.wire.good_joker_bad_joker.v1.View.class)) {
      return playGoodJokerBadJoker(view.unpack(arena.wire.good_joker_bad_joker.v1.View.class));
    }
    if (view.is(GenericView.class)) {
      return playAnotherGame(view.unpack(GenericView.class), turn.getLegalList());
    }
    return 0; // Legal in any other game.
  }

  /** For a game that takes JSON in place of a label. The turn's example is a random action. */
  JsonElement chooseOpen(Turn turn) throws InvalidProtocolBufferException {
    return JsonParser.parseString(turn.getExample());
  }

  /** Gets the scores, the places and the last view, even if this seat never had a turn. */
  void gameOver(GameEnd end) throws InvalidProtocolBufferException {}

  /** For plug-ins and OpenSpiel, whose views hold text, JSON and numbers. */
  private int playAnotherGame(GenericView view, List<String> legal) {
    return 0;
  }

  /** Makes the tightest call, saves its jokers, and keeps a hand that is rich in them. */
  private int playBadBunnies(arena.wire.bad_bunnies.v1.View view) {
    int jokersHeld = (int) view.getHandList().stream().filter(Strategy::isJoker).count();
    return indexOfBest(
        view.getActionsList(),
        action ->
            switch (action.getKind()) {
              case ACTION_KIND_PLAY -> -costOfPlaying(action.getCard(), action.getCall());
              case ACTION_KIND_KEEP -> 3 * jokersHeld;
              case ACTION_KIND_DITCH -> view.getHandCount();
              default -> -100; // Passing gives the round away.
            });
  }

  /** Roughly, how many values the next seat may answer with. */
  private static int costOfPlaying(int card, Call call) {
    if (isJoker(card)) {
      return 50 - card;
    }
    return switch (call) {
      case CALL_DOUBLE -> 0;
      case CALL_HIGHER -> 14 - card;
      default -> card - 1;
    };
  }

  private static boolean isJoker(int card) {
    return card == 1 || card == 7;
  }

  /**
   * Makes the largest throw, and lays the rank of which it can see the most: the next seat is the
   * least likely to hold that one.
   */
  private int playGoodJokerBadJoker(arena.wire.good_joker_bad_joker.v1.View view) {
    if (view.getPhase() != Phase.PHASE_LAY) {
      return indexOfBest(view.getActionsList(), action -> action.getCardsCount());
    }
    int[] seen = new int[14];
    view.getHandList().forEach(card -> seen[card.getRank()]++);
    view.getDiscardsList().forEach(card -> seen[card.getRank()]++);
    seen[view.getGameCard().getRank()]++;
    return indexOfBest(view.getActionsList(), action -> seen[action.getCards(0).getRank()]);
  }

  /** A tie goes to the first. */
  private static <A> int indexOfBest(List<A> actions, ToIntFunction<A> merit) {
    int[] merits = actions.stream().mapToInt(merit).toArray();
    int best = 0;
    for (int index = 1; index < merits.length; index++) {
      if (merits[index] > merits[best]) {
        best = index;
      }
    }
    return best;
  }
}
