// Command generate writes Go stubs for proto/ into gen/. It stands in for protoc, so that a build
// needs nothing but Go.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/pluginpb"
)

const (
	module    = "bot"
	protoDir  = "proto"
	outputDir = "gen"
)

var plugins = []string{
	"google.golang.org/protobuf/cmd/protoc-gen-go",
	"google.golang.org/grpc/cmd/protoc-gen-go-grpc",
}

func main() {
	log.SetFlags(0)
	names, err := findProtos()
	if err != nil {
		log.Fatalf("cannot read %s/ (`arena proto proto` writes it): %v", protoDir, err)
	}
	request, err := compile(names)
	if err != nil {
		log.Fatal(err)
	}
	for _, plugin := range plugins {
		if err := runPlugin(plugin, request); err != nil {
			log.Fatalf("%s: %v", plugin, err)
		}
	}
}

func findProtos() ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(protoDir), ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".proto" {
			names = append(names, name)
		}
		return err
	})
	return names, err
}

// compile returns what protoc would write to a plug-in's standard input.
func compile(names []string) ([]byte, error) {
	sources := &protocompile.SourceResolver{ImportPaths: []string{protoDir}}
	compiler := protocompile.Compiler{
		Resolver:       protocompile.WithStandardImports(sources),
		SourceInfoMode: protocompile.SourceInfoStandard,
	}
	files, err := compiler.Compile(context.Background(), names...)
	if err != nil {
		return nil, err
	}

	// The protos have no go_package option, so each is mapped to a package here.
	options := []string{"paths=source_relative"}
	for _, name := range names {
		options = append(options, fmt.Sprintf("M%s=%s", name, path.Join(module, outputDir, path.Dir(name))))
	}
	request := &pluginpb.CodeGeneratorRequest{
		FileToGenerate: names,
		Parameter:      proto.String(strings.Join(options, ",")),
	}
	added := map[string]bool{}
	for _, file := range files {
		addAfterImports(request, file, added)
	}
	return proto.Marshal(request)
}

func addAfterImports(request *pluginpb.CodeGeneratorRequest, file protoreflect.FileDescriptor, added map[string]bool) {
	if added[file.Path()] {
		return
	}
	added[file.Path()] = true
	for index := range file.Imports().Len() {
		addAfterImports(request, file.Imports().Get(index).FileDescriptor, added)
	}
	request.ProtoFile = append(request.ProtoFile, protodesc.ToFileDescriptorProto(file))
}

func runPlugin(plugin string, request []byte) error {
	command := exec.Command("go", "run", "-trimpath", plugin)
	command.Stdin = bytes.NewReader(request)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return err
	}
	var response pluginpb.CodeGeneratorResponse
	if err := proto.Unmarshal(output, &response); err != nil {
		return err
	}
	if response.Error != nil {
		return errors.New(response.GetError())
	}
	for _, file := range response.File {
		target := filepath.Join(outputDir, file.GetName())
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(target, []byte(file.GetContent()), 0o644); err != nil {
			return err
		}
	}
	return nil
}
