"""What OpenSpiel's boards and texts call each seat. OpenSpiel does not declare that."""

_GAMES_BY_NAMES = {
    ("North", "East", "South", "West"): "bridge euchre hearts spades",
    ("West", "North", "East", "South"): "tiny_bridge_4p",
    ("West", "East"): "tiny_bridge_2p",
    ("Black", "White"): "antichess chess crazyhouse dark_chess kriegspiel rbc",
    ("White", "Black"): "hive",
    ("Black, x", "White, o"): "othello",
    ("Black, X", "White, O"): "cursor_go go phantom_go",
    ("Black, b", "White, w"): "breakthrough einstein_wurfelt_nicht gomoku",
    ("White, W", "Black, B"): "nine_mens_morris",
    ("Red, x", "Yellow, o"): "connect_four",
    ("x", "o"): "backgammon dark_hex dark_hex_ir hex latent_ttt lines_of_action mnk phantom_ttt "
    "phantom_ttt_ir python_tic_tac_toe tic_tac_toe twixt ultimate_tic_tac_toe",
    ("X", "O"): "amazons",
    ("o", "x"): "clobber",
    ("o", "+"): "checkers",
    ("O", "@"): "havannah pentago y",
    ("pawn 0", "pawn @"): "quoridor",
    ("mark 1", "mark 2"): "chinese_checkers dots_and_boxes maedn",
    ("bottom row", "top row"): "mancala oware",
    ("upper case", "lower case"): "shogi xiangqi",
}
SEAT_NAMES = {game: names for names, games in _GAMES_BY_NAMES.items() for game in games.split()}
