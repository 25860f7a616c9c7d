"""A language model, behind any server that has OpenAI's chat API."""

import json
import os
import re
from contextlib import suppress

import openai

from arena.sdk import Turn, Unavailable, read_params, serve

params = read_params(
    model="",
    base_url="https://api.openai.com/v1",
    key="OPENAI_API_KEY",  # This names the secret. A local server may need none.
    input_price=0.0,  # The prices are for a million tokens.
    output_price=0.0,
    request={},  # These go into each request, as in { temperature = 0, max_tokens = 500 }.
)
if not params["model"]:
    raise SystemExit('Name a model in the tournament file, as in params = { model = "small" }.')
# Arena does the waiting, and charges no time for it.
client = openai.AsyncOpenAI(
    base_url=params["base_url"], api_key=os.environ.get(params["key"], "none"), max_retries=0
)
chat = client.chat.completions

TASK = 'Play to win. Think briefly, and end with a line "Answer: " and your action.'


async def act(turn: Turn) -> object:
    reply = await ask(turn)
    turn.note(reply)
    answer = re.split(r"(?i)answer\W*?:", reply)[-1].strip(" \n*`")
    if turn.legal:
        answer = answer.partition("\n")[0].strip(" \"'*`.")
        alike = [it for it in turn.legal if it.lower() == answer.lower()]
        if answer in turn.legal or len(alike) == 1:
            return answer if answer in turn.legal else alike[0]
    else:
        with suppress(ValueError):
            return json.JSONDecoder().raw_decode(answer.removeprefix("json").strip())[0]
    turn.usage(unparsed=1)
    if turn.retries:
        return answer  # The next try tells the model what was wrong.
    return turn.rng.choice(turn.legal) if turn.legal else turn.example


async def ask(turn: Turn) -> str:
    try:
        completion = await chat.create(
            model=params["model"],
            messages=[
                {"role": "system", "content": f"{turn.rules}\n\n{TASK}"},
                {"role": "user", "content": turn.text},
            ],
            timeout=0.9 * turn.time_left,
            extra_body=params["request"],
        )
    except openai.BadRequestError:
        raise  # The same request would fail again, as one that is too long does.
    except openai.APIError as error:
        raise Unavailable(f"{type(error).__name__}: {error}") from error
    if used := completion.usage:
        sent, written = used.prompt_tokens, used.completion_tokens
        cost = (sent * params["input_price"] + written * params["output_price"]) / 1e6
        turn.usage(input_tokens=sent, output_tokens=written, cost=cost)
    if not completion.choices:
        raise Unavailable("the server sent no reply")
    return completion.choices[0].message.content or ""


serve(act, open_actions=True)
