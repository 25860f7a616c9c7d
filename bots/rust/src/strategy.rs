use std::cmp::Reverse;

use crate::protos::wire::{GameEnd, GenericView, Turn};
use crate::protos::{bunnies, jokers};

/// One is made for each game, so its fields can remember earlier turns.
#[derive(Default)]
pub struct Strategy {
    /// Set it in `choose` to see a text beside the move in replays: `self.note = "a bluff".into();`
    pub note: String,
}

impl Strategy {
    /// Returns an index into `turn.legal`. A view lists its `actions` in the same order.
    pub fn choose(&mut self, turn: &Turn) -> usize {
        let Some(packed) = &turn.view else { return 0 };
        if let Ok(view) = packed.to_msg::<bunnies::View>() {
            self.play_bad_bunnies(&view)
        } else if let Ok(view) = packed.to_msg::<jokers::View>() {
            self.play_good_joker_bad_joker(&view)
        } else if let Ok(view) = packed.to_msg::<GenericView>() {
            self.play_another_game(&view, &turn.legal)
        } else {
            0 // Legal in any other game.
        }
    }

    /// For a game that takes JSON in place of a label. `turn.example` is a random action.
    pub fn choose_open(&mut self, turn: &Turn) -> serde_json::Value {
        serde_json::from_str(&turn.example).expect("the example is JSON")
    }

    /// Gets the scores, the places and the last view, even if this seat never had a turn.
    pub fn game_over(self, _end: &GameEnd) {}

    /// For plug-ins and OpenSpiel, whose views hold `text`, `json` and `numbers`.
    fn play_another_game(&mut self, _view: &GenericView, _legal: &[String]) -> usize {
        0
    }

    /// Makes the tightest call, saves its jokers, and keeps a hand that is rich in them.
    fn play_bad_bunnies(&mut self, view: &bunnies::View) -> usize {
        let jokers_held = view.hand.iter().filter(|&&card| is_joker(card)).count();
        index_of_best(&view.actions, |action| match action.kind() {
            bunnies::ActionKind::Play => -cost_of_playing(action),
            bunnies::ActionKind::Keep => 3 * jokers_held as i32,
            bunnies::ActionKind::Ditch => view.hand.len() as i32,
            _ => -100, // Passing gives the round away.
        })
    }

    /// Makes the largest throw, and lays the rank of which it can see the most: the next seat is
    /// the least likely to hold that one.
    fn play_good_joker_bad_joker(&mut self, view: &jokers::View) -> usize {
        if view.phase() != jokers::Phase::Lay {
            return index_of_best(&view.actions, |action| action.cards.len());
        }
        let mut seen = [0; 14];
        let face_up = view.discards.iter().chain(&view.game_card);
        for card in view.hand.iter().chain(face_up) {
            seen[card.rank as usize] += 1;
        }
        index_of_best(&view.actions, |action| seen[action.cards[0].rank as usize])
    }
}

/// Roughly, how many values the next seat may answer with.
fn cost_of_playing(action: &bunnies::Action) -> i32 {
    let card = action.card as i32;
    match action.call() {
        _ if is_joker(action.card) => 50 - card,
        bunnies::Call::Double => 0,
        bunnies::Call::Higher => 14 - card,
        _ => card - 1,
    }
}

fn is_joker(card: u32) -> bool {
    card == 1 || card == 7
}

/// A tie goes to the first.
fn index_of_best<A, M: Ord>(actions: &[A], merit: impl Fn(&A) -> M) -> usize {
    (0..actions.len())
        .min_by_key(|&index| Reverse(merit(&actions[index])))
        .expect("a turn has legal actions")
}
