#pragma once

#include <string>

#include "arena/wire/bad_bunnies/v1/bad_bunnies.pb.h"
#include "arena/wire/good_joker_bad_joker/v1/good_joker_bad_joker.pb.h"
#include "arena/wire/v1/bot.pb.h"

namespace bunnies = arena::wire::bad_bunnies::v1;
namespace jokers = arena::wire::good_joker_bad_joker::v1;
namespace wire = arena::wire::v1;

// One is made for each game, so its members can remember earlier turns.
class Strategy {
 public:
  // Returns an index into turn.legal(). A view lists its actions() in the same order.
  int Choose(const wire::Turn& turn);

  // For a game that takes JSON in place of a label. turn.example() is a random action.
  std::string ChooseOpen(const wire::Turn& turn);

  // Gets the scores, the places and the last view, even if this seat never had a turn.
  void GameOver(const wire::GameEnd& end);

  // Set it in Choose to see a text beside the move in replays: note = "a bluff";
  std::string note;

 private:
  int PlayAnotherGame(const wire::GenericView& view, const wire::Turn& turn);
  int PlayBadBunnies(const bunnies::View& view);
  int PlayGoodJokerBadJoker(const jokers::View& view);
};
