from arena.contest.play.health import StallTimer


def test_a_stall_is_the_time_in_which_games_were_due_and_none_came():
    now = [0]
    timer = StallTimer(lambda: now[0])
    seconds = []
    for position, is_due in [(1, False), (1, True), (1, True), (2, True), (2, False)]:
        timer.note(position, is_due=is_due)
        now[0] += 100
        seconds.append(timer.seconds)
    assert seconds == [0, 100, 200, 100, 0]
