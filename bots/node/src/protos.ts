// Loads the messages from proto/. Their types, in gen/, are generated from the same files.

import { join } from "node:path";
import { loadPackageDefinition } from "@grpc/grpc-js";
import { loadSync, type MessageTypeDefinition } from "@grpc/proto-loader";
import type { ProtoGrpcType as BunniesProto } from "../gen/bad_bunnies";
import type { ProtoGrpcType as BotProto } from "../gen/bot";
import type { ProtoGrpcType as JokersProto } from "../gen/good_joker_bad_joker";
import type { Any } from "../gen/google/protobuf/Any";

// The files and options must match the "generate" script in package.json.
const definitions = loadSync(
  [
    "arena/wire/v1/bot.proto",
    "arena/wire/bad_bunnies/v1/bad_bunnies.proto",
    "arena/wire/good_joker_bad_joker/v1/good_joker_bad_joker.proto",
  ],
  {
    includeDirs: [join(__dirname, "..", "..", "proto")],
    longs: Number,
    enums: String,
    defaults: true,
    oneofs: true,
  },
);

type Protos = BotProto & BunniesProto & JokersProto;
const { wire } = (loadPackageDefinition(definitions) as unknown as Protos).arena;

export const botService = wire.v1.BotService.service;

/** Makes a function that decodes a view of one type, and gives undefined for any other. */
function unpacker<Input, View>(typeName: string, type: MessageTypeDefinition<Input, View>) {
  return (packed: Any | null): View | undefined =>
    packed?.type_url.endsWith(`/${typeName}`) ? type.deserialize(packed.value) : undefined;
}

export const unpackGenericView = unpacker("arena.wire.v1.GenericView", wire.v1.GenericView);
export const unpackBunniesView = unpacker(
  "arena.wire.bad_bunnies.v1.View",
  wire.bad_bunnies.v1.View,
);
export const unpackJokersView = unpacker(
  "arena.wire.good_joker_bad_joker.v1.View",
  wire.good_joker_bad_joker.v1.View,
);
