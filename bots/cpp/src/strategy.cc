#include "strategy.h"

#include <algorithm>
#include <array>
#include <vector>

namespace {

// A tie goes to the first.
template <typename Actions, typename Merit>
int IndexOfBest(const Actions& actions, Merit merit) {
  std::vector<int> merits;
  for (const auto& action : actions) merits.push_back(merit(action));
  return static_cast<int>(std::max_element(merits.begin(), merits.end()) - merits.begin());
}

bool IsJoker(int card) { return card == 1 || card == 7; }

// Roughly, how many values the next seat may answer with.
int CostOfPlaying(const bunnies::Action& action) {
  const int card = action.card();
  if (IsJoker(card)) return 50 - card;
  if (action.call() == bunnies::CALL_DOUBLE) return 0;
  return action.call() == bunnies::CALL_HIGHER ? 14 - card : card - 1;
}

}  // namespace

int Strategy::Choose(const wire::Turn& turn) {
  if (bunnies::View view; turn.view().UnpackTo(&view)) return PlayBadBunnies(view);
  if (jokers::View view; turn.view().UnpackTo(&view)) return PlayGoodJokerBadJoker(view);
  if (wire::GenericView view; turn.view().UnpackTo(&view)) return PlayAnotherGame(view, turn);
  return 0;  // Legal in any other game.
}

// To read JSON, pass a google::protobuf::Value to google::protobuf::util::JsonStringToMessage.
std::string Strategy::ChooseOpen(const wire::Turn& turn) { return turn.example(); }

void Strategy::GameOver(const wire::GameEnd& /*end*/) {}

// For plug-ins and OpenSpiel, whose views hold text(), json() and numbers().
int Strategy::PlayAnotherGame(const wire::GenericView& /*view*/, const wire::Turn& /*turn*/) {
  return 0;
}

// Makes the tightest call, saves its jokers, and keeps a hand that is rich in them.
int Strategy::PlayBadBunnies(const bunnies::View& view) {
  const auto jokers_held = std::count_if(view.hand().begin(), view.hand().end(), IsJoker);
  return IndexOfBest(view.actions(), [&](const bunnies::Action& action) {
    switch (action.kind()) {
      case bunnies::ACTION_KIND_PLAY:
        return -CostOfPlaying(action);
      case bunnies::ACTION_KIND_KEEP:
        return 3 * static_cast<int>(jokers_held);
      case bunnies::ACTION_KIND_DITCH:
        return view.hand_size();
      default:
        return -100;  // Passing gives the round away.
    }
  });
}

// Makes the largest throw, and lays the rank of which it can see the most: the next seat is the
// least likely to hold that one.
int Strategy::PlayGoodJokerBadJoker(const jokers::View& view) {
  if (view.phase() != jokers::PHASE_LAY) {
    return IndexOfBest(view.actions(), [](const auto& action) { return action.cards_size(); });
  }
  std::array<int, 14> seen{};
  for (const jokers::Card& card : view.hand()) ++seen[card.rank()];
  for (const jokers::Card& card : view.discards()) ++seen[card.rank()];
  ++seen[view.game_card().rank()];
  return IndexOfBest(view.actions(),
                     [&](const auto& action) { return seen[action.cards(0).rank()]; });
}
