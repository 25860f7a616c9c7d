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
    var response = PlayResponse.newBuilder();
    try {
      for (GameEnd end : request.getEndedList()) {
        strategy(end.getGameId()).gameOver(end);
        strategies.remove(end.getGameId());
      }
      for (Turn turn : request.getTurnsList()) {
        Strategy strategy = strategy(turn.getGameId());
        strategy.note = "";
        var choice = Choice.newBuilder().setTurnId(turn.getId()).setIndex(strategy.choose(turn));
        response.addChoices(choice.setNote(strategy.note));
      }
    } catch (InvalidProtocolBufferException error) {
      throw new UncheckedIOException(error);
    }
    return response.build();
  }

  private Strategy strategy(String gameId) {
    return strategies.computeIfAbsent(gameId, id -> new Strategy());
  }
}
