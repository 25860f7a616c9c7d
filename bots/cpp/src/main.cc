// Serves the arena's protocol. The decisions are made in strategy.cc.

#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <memory>
#include <string>
#include <unordered_map>

#include "arena/wire/v1/bot.grpc.pb.h"
#include "strategy.h"

namespace {

constexpr std::uint32_t kProtocolVersion = 1;
// While the bot is quick, the arena then plays many games at once. Turn this off if the bot keeps
// anything about a game outside its Strategy.
constexpr bool kAutomaticBatches = true;

// One stream's strategies, by game id.
class GamesInPlay {
 public:
  wire::PlayResponse Answer(wire::PlayRequest& request) {
    const auto received = std::chrono::steady_clock::now();
    for (const wire::GameEnd& end : request.ended()) {
      strategies_[end.game_id()].GameOver(end);
      strategies_.erase(end.game_id());
    }
    wire::PlayResponse response;
    for (wire::Turn& turn : *request.mutable_turns()) {
      // The turns of a request share one clock.
      const auto elapsed = std::chrono::steady_clock::now() - received;
      const auto spent = static_cast<std::uint32_t>(elapsed / std::chrono::milliseconds(1));
      turn.set_move_ms(turn.move_ms() - std::min(spent, turn.move_ms()));
      turn.set_time_left_ms(turn.time_left_ms() - std::min(spent, turn.time_left_ms()));
      wire::Choice* choice = response.add_choices();
      choice->set_turn_id(turn.id());
      Strategy& strategy = strategies_[turn.game_id()];
      strategy.note.clear();
      if (turn.legal().empty()) {
        choice->set_json(strategy.ChooseOpen(turn));
      } else {
        choice->set_index(strategy.Choose(turn));
      }
      choice->set_note(strategy.note);
    }
    return response;
  }

 private:
  std::unordered_map<std::string, Strategy> strategies_;
};

class Bot final : public wire::BotService::Service {
  using Stream = grpc::ServerReaderWriter<wire::PlayResponse, wire::PlayRequest>;

  grpc::Status Describe(grpc::ServerContext*, const wire::DescribeRequest*,
                        wire::DescribeResponse* response) override {
    response->set_name("cpp");
    response->set_protocol_version(kProtocolVersion);
    response->set_automatic_batches(kAutomaticBatches);
    response->set_open_actions(true);
    return grpc::Status::OK;
  }

  grpc::Status Play(grpc::ServerContext*, Stream* stream) override {
    GamesInPlay games;
    wire::PlayRequest request;
    try {
      while (stream->Read(&request) && stream->Write(games.Answer(request))) {
      }
    } catch (const std::exception& error) {
      // gRPC would swallow the message.
      std::cerr << "the strategy threw an exception: " << error.what() << '\n';
      return {grpc::StatusCode::INTERNAL, error.what()};
    }
    return grpc::Status::OK;
  }
};

}  // namespace

int main() {
  // Otherwise what the strategy prints is lost when the bot is stopped.
  std::cout << std::unitbuf;

  const char* address = std::getenv("ARENA_LISTEN");
  if (address == nullptr || *address == '\0') {
    std::cerr << "ARENA_LISTEN is not set. The arena starts this bot for you; "
                 "to run it yourself, set ARENA_LISTEN=127.0.0.1:50051.\n";
    return EXIT_FAILURE;
  }
  Bot bot;
  grpc::ServerBuilder builder;
  // Otherwise two bots could share one port.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddListeningPort(address, grpc::InsecureServerCredentials());
  builder.RegisterService(&bot);
  const std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (!server) {
    std::cerr << "cannot listen on " << address << '\n';
    return EXIT_FAILURE;
  }
  server->Wait();
}
