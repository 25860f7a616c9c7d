// Command bot serves the arena's protocol. The decisions are made in strategy.go.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	wire "bot/gen/arena/wire/v1"
)

const (
	protocolVersion = 1
	// While the bot is quick, the arena then plays many games at once. Turn this off if the bot
	// keeps anything about a game outside its Strategy.
	automaticBatches = true
)

type service struct {
	wire.UnimplementedBotServiceServer
}

func (service) Describe(context.Context, *wire.DescribeRequest) (*wire.DescribeResponse, error) {
	return &wire.DescribeResponse{
		Name:             "go",
		ProtocolVersion:  protocolVersion,
		AutomaticBatches: automaticBatches,
		OpenActions:      true,
	}, nil
}

func (service) Play(stream wire.BotService_PlayServer) error {
	games := gamesInPlay{}
	for {
		request, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := stream.Send(games.answer(request)); err != nil {
			return err
		}
	}
}

// gamesInPlay holds one stream's strategies, by game id.
type gamesInPlay map[string]*Strategy

func (games gamesInPlay) answer(request *wire.PlayRequest) *wire.PlayResponse {
	received := time.Now()
	for _, end := range request.Ended {
		games.strategy(end.GameId).GameOver(end)
		delete(games, end.GameId)
	}
	response := &wire.PlayResponse{}
	for _, turn := range request.Turns {
		// The turns of a request share one clock.
		spent := uint32(time.Since(received).Milliseconds())
		turn.MoveMs -= min(spent, turn.MoveMs)
		turn.TimeLeftMs -= min(spent, turn.TimeLeftMs)
		strategy := games.strategy(turn.GameId)
		strategy.Note = ""
		choice := &wire.Choice{TurnId: turn.Id}
		if len(turn.Legal) > 0 {
			choice.Index = proto.Uint32(uint32(strategy.Choose(turn)))
		} else if action, err := json.Marshal(strategy.ChooseOpen(turn)); err != nil {
			choice.Error = err.Error()
		} else {
			choice.Json = string(action)
		}
		choice.Note = strategy.Note
		response.Choices = append(response.Choices, choice)
	}
	return response
}

func (games gamesInPlay) strategy(gameID string) *Strategy {
	if games[gameID] == nil {
		games[gameID] = &Strategy{}
	}
	return games[gameID]
}

func listen(address string) (net.Listener, error) {
	if path, isSocket := strings.CutPrefix(address, "unix:"); isSocket {
		return net.Listen("unix", path)
	}
	return net.Listen("tcp", address)
}

func main() {
	log.SetFlags(0)
	address := os.Getenv("ARENA_LISTEN")
	if address == "" {
		log.Fatal("ARENA_LISTEN is not set. The arena starts this bot for you; " +
			"to run it yourself, set ARENA_LISTEN=127.0.0.1:50051.")
	}
	listener, err := listen(address)
	if err != nil {
		log.Fatalf("cannot listen on %s: %v", address, err)
	}
	server := grpc.NewServer()
	wire.RegisterBotServiceServer(server, service{})
	log.Fatal(server.Serve(listener))
}
