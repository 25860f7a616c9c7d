//go:build tools

package main

// Never compiled: these imports make `go mod tidy` keep the plug-ins in go.mod.
import (
	_ "google.golang.org/grpc/cmd/protoc-gen-go-grpc"
	_ "google.golang.org/protobuf/cmd/protoc-gen-go"
)
