package main

import (
	"encoding/json"
	"slices"

	bunnies "bot/gen/arena/wire/bad_bunnies/v1"
	jokers "bot/gen/arena/wire/good_joker_bad_joker/v1"
	wire "bot/gen/arena/wire/v1"
)

// A Strategy is made for each game, so its fields can remember earlier turns.
type Strategy struct {
	// Set it in Choose to see a text beside the move in replays: s.Note = "saving the joker"
	Note string
}

// Choose returns an index into turn.Legal. A view lists its Actions in the same order.
func (s *Strategy) Choose(turn *wire.Turn) int {
	// A view of a type that is not imported above does not unpack, and gets the default.
	unpacked, _ := turn.View.UnmarshalNew()
	switch view := unpacked.(type) {
	case *bunnies.View:
		return s.playBadBunnies(view)
	case *jokers.View:
		return s.playGoodJokerBadJoker(view)
	case *wire.GenericView:
		return s.playAnotherGame(view, turn.Legal)
	default:
		return 0
	}
}

// ChooseOpen is for a game that takes JSON in place of a label. It returns anything that
// json.Marshal takes, in the form of turn.Example, which is a random action.
func (s *Strategy) ChooseOpen(turn *wire.Turn) any {
	return json.RawMessage(turn.Example)
}

// GameOver gets the scores, the places and the last view, even if this seat never had a turn.
func (s *Strategy) GameOver(end *wire.GameEnd) {}

// playAnotherGame is for plug-ins and OpenSpiel, whose views hold Text, Json and Numbers.
func (s *Strategy) playAnotherGame(view *wire.GenericView, legal []string) int {
	return 0
}

// playBadBunnies makes the tightest call, saves its jokers, and keeps a hand that is rich in them.
func (s *Strategy) playBadBunnies(view *bunnies.View) int {
	jokersHeld := 0
	for _, card := range view.Hand {
		if isJoker(card) {
			jokersHeld++
		}
	}
	return indexOfBest(view.Actions, func(action *bunnies.Action) int {
		switch action.Kind {
		case bunnies.ActionKind_ACTION_KIND_PLAY:
			return -costOfPlaying(action)
		case bunnies.ActionKind_ACTION_KIND_KEEP:
			return 3 * jokersHeld
		case bunnies.ActionKind_ACTION_KIND_DITCH:
			return len(view.Hand)
		default:
			return -100 // Passing gives the round away.
		}
	})
}

// costOfPlaying is, roughly, how many values the next seat may answer with.
func costOfPlaying(action *bunnies.Action) int {
	card := int(action.Card)
	switch {
	case isJoker(action.Card):
		return 50 - card
	case action.Call == bunnies.Call_CALL_DOUBLE:
		return 0
	case action.Call == bunnies.Call_CALL_HIGHER:
		return 14 - card
	default:
		return card - 1
	}
}

func isJoker(card uint32) bool {
	return card == 1 || card == 7
}

// playGoodJokerBadJoker makes the largest throw, and lays the rank of which it can see the most:
// the next seat is the least likely to hold that one.
func (s *Strategy) playGoodJokerBadJoker(view *jokers.View) int {
	if view.Phase != jokers.Phase_PHASE_LAY {
		return indexOfBest(view.Actions, func(action *jokers.Action) int { return len(action.Cards) })
	}
	seen := map[uint32]int{view.GameCard.GetRank(): 1}
	for _, card := range slices.Concat(view.Hand, view.Discards) {
		seen[card.Rank]++
	}
	return indexOfBest(view.Actions, func(action *jokers.Action) int { return seen[action.Cards[0].Rank] })
}

// indexOfBest gives a tie to the first.
func indexOfBest[Action any](actions []Action, merit func(Action) int) int {
	merits := make([]int, len(actions))
	for index, action := range actions {
		merits[index] = merit(action)
	}
	return slices.Index(merits, slices.Max(merits))
}
