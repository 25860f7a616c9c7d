"""The plumbing. Your bot is in strategy.py."""

from strategy import Strategy

from arena.sdk import serve

if __name__ == "__main__":
    serve(Strategy, batch="auto", open_actions=True)
