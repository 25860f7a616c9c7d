package bot;

import arena.wire.v1.GenericView;
import arena.wire.v1.PlayRequest;
import arena.wire.v1.PlayResponse;
import com.google.gson.JsonParser;
import com.google.protobuf.Any;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import java.util.List;

/**
 * Loads the message classes before the clock runs: on first use they would cost most of a move's
 * time. It does not call the strategy, which should never see a made-up turn.
 */
final class WarmUp {
  private static final List<Message> MESSAGES =
      List.of(
          PlayRequest.getDefaultInstance(),
          PlayResponse.getDefaultInstance(),
          GenericView.getDefaultInstance(),
          arena.wire.bad_bunnies.v1.View.getDefaultInstance(),
          arena.wire.good_joker_bad_joker.v1.View.getDefaultInstance());

  private WarmUp() {}

  static void run() {
    MESSAGES.forEach(WarmUp::exercise);
    JsonParser.parseString("{\"a\": [1]}").toString();
  }

  private static void exercise(Message message) {
    try {
      Any.pack(message).unpack(message.getClass());
    } catch (InvalidProtocolBufferException error) {
      throw new AssertionError(error);
    }
    for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
      if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
        exercise(message.newBuilderForType().newBuilderForField(field).build());
      }
    }
  }
}
