package bot;

import arena.wire.v1.BotServiceGrpc;
import arena.wire.v1.DescribeRequest;
import arena.wire.v1.DescribeResponse;
import arena.wire.v1.PlayRequest;
import arena.wire.v1.PlayResponse;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;

/** Serves the arena's protocol. */
final class Bot extends BotServiceGrpc.BotServiceImplBase {
  private static final int PROTOCOL_VERSION = 1;

  /**
   * While the bot is quick, the arena then plays many games at once. Turn this off if the bot keeps
   * anything about a game outside its Strategy.
   */
  private static final boolean AUTOMATIC_BATCHES = true;

  @Override
  public void describe(DescribeRequest request, StreamObserver<DescribeResponse> response) {
    response.onNext(
        DescribeResponse.newBuilder()
            .setName("java")
            .setProtocolVersion(PROTOCOL_VERSION)
            .setAutomaticBatches(AUTOMATIC_BATCHES)
            .setOpenActions(true)
            .build());
    response.onCompleted();
  }

  @Override
  public StreamObserver<PlayRequest> play(StreamObserver<PlayResponse> responses) {
    var games = new GamesInPlay();
    return new StreamObserver<>() {
      @Override
      public void onNext(PlayRequest request) {
        responses.onNext(games.answer(request));
      }

      @Override
      public void onError(Throwable error) {
        // Cancelling is one of the ways in which the arena hangs up.
        if (Status.fromThrowable(error).getCode() != Status.Code.CANCELLED) {
          error.printStackTrace();
        }
      }

      @Override
      public void onCompleted() {
        responses.onCompleted();
      }
    };
  }
}
