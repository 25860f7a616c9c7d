// Serves the arena's protocol. The decisions are made in strategy.ts.

import { Server, ServerCredentials } from "@grpc/grpc-js";
import type { BotServiceHandlers } from "../gen/arena/wire/v1/BotService";
import type { PlayRequest } from "../gen/arena/wire/v1/PlayRequest";
import type { PlayResponseInput } from "../gen/arena/wire/v1/PlayResponse";
import { botService } from "./protos";
import { Strategy } from "./strategy";

const PROTOCOL_VERSION = 1;
// While the bot is quick, the arena then plays many games at once. Turn this off if the bot keeps
// anything about a game outside its Strategy.
const AUTOMATIC_BATCHES = true;

/** One stream's strategies, by game id. */
class GamesInPlay {
  private readonly strategies = new Map<string, Strategy>();

  answer(request: PlayRequest): PlayResponseInput {
    const received = performance.now();
    for (const end of request.ended) {
      this.strategy(end.gameId).gameOver(end);
      this.strategies.delete(end.gameId);
    }
    const choices = request.turns.map((turn) => {
      // The turns of a request share one clock.
      const spent = Math.floor(performance.now() - received);
      turn.moveMs = Math.max(0, turn.moveMs - spent);
      turn.timeLeftMs = Math.max(0, turn.timeLeftMs - spent);
      const strategy = this.strategy(turn.gameId);
      strategy.note = "";
      const action = turn.legal.length
        ? { index: strategy.choose(turn) }
        : { json: JSON.stringify(strategy.chooseOpen(turn)) };
      return { turnId: turn.id, ...action, note: strategy.note };
    });
    return { choices };
  }

  private strategy(gameId: string): Strategy {
    const strategy = this.strategies.get(gameId) ?? new Strategy();
    this.strategies.set(gameId, strategy);
    return strategy;
  }
}

const handlers: BotServiceHandlers = {
  Describe(_call, respond) {
    respond(null, {
      name: "node",
      protocolVersion: PROTOCOL_VERSION,
      automaticBatches: AUTOMATIC_BATCHES,
      openActions: true,
    });
  },
  Play(stream) {
    const games = new GamesInPlay();
    stream.on("data", (request: PlayRequest) => {
      try {
        stream.write(games.answer(request));
      } catch (error) {
        // gRPC would swallow the stack trace.
        fail(error);
      }
    });
    stream.on("end", () => stream.end());
  },
};

function fail(reason: unknown): never {
  console.error(reason);
  process.exit(1);
}

const address = process.env.ARENA_LISTEN;
if (!address) {
  fail(
    "ARENA_LISTEN is not set. The arena starts this bot for you; " +
      "to run it yourself, set ARENA_LISTEN=127.0.0.1:50051.",
  );
}
const server = new Server({ "grpc.enable_channelz": 0 });
server.addService(botService, handlers);
server.bindAsync(address, ServerCredentials.createInsecure(), (error) => {
  if (error) fail(`cannot listen on ${address}: ${error.message}`);
});
