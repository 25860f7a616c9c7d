package bot;

import arena.wire.v1.Choice;
import arena.wire.v1.GameEnd;
import arena.wire.v1.PlayRequest;
import arena.wire.v1.PlayResponse;
import arena.wire.v1.Turn;
import com.google.protobuf.InvalidProtocolBufferException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/** One stream's strategies, by game id. */
final class GamesInPlay {
  private final Map<String, Strategy> strategies = new HashMap<>();

  PlayResponse answer(PlayRequest request) {
    long received = System.nanoTime();
    var response = PlayResponse.newBuilder();
    try {
      for (GameEnd end : request.getEndedList()) {
        strategy(end.getGameId()).gameOver(end);
        strategies.remove(end.getGameId());
      }
      for (Turn sent : request.getTurnsList()) {
        Turn turn = withTimeSpent(sent, (int) ((System.nanoTime() - received) / 1_000_000));
        Strategy strategy = strategy(turn.getGameId());
        strategy.note = "";
        var choice = Choice.newBuilder().setTurnId(turn.getId());
        if (turn.getLegalCount() == 0) {
          choice.setJson(strategy.chooseOpen(turn).toString());
        } else {
          choice.setIndex(strategy.choose(turn));
        }
        response.addChoices(choice.setNote(strategy.note));
      }
    } catch (InvalidProtocolBufferException error) {
      throw new UncheckedIOException(error);
    }
    return response.build();
  }

  /** The turns of a request share one clock. */
  private static Turn withTimeSpent(Turn turn, int spentMs) {
    return turn.toBuilder()
        .setMoveMs(Math.max(0, turn.getMoveMs() - spentMs))
        .setTimeLeftMs(Math.max(0, turn.getTimeLeftMs() - spentMs))
        .build();
  }

  private Strategy strategy(String gameId) {
    return strategies.computeIfAbsent(gameId, id -> new Strategy());
  }
}
