# Finds gRPC, and builds the code generated from proto/ as the library `stubs`.

find_package(Protobuf CONFIG QUIET)
find_package(gRPC CONFIG QUIET)
if(TARGET gRPC::grpc_cpp_plugin AND TARGET protobuf::protoc)
  set(grpc_libraries gRPC::grpc++ protobuf::libprotobuf)
  set(PROTOC $<TARGET_FILE:protobuf::protoc>)
  set(GRPC_PLUGIN $<TARGET_FILE:gRPC::grpc_cpp_plugin>)
else()
  # Some distributions ship gRPC without a CMake config.
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(GRPC IMPORTED_TARGET grpc++ protobuf)
  endif()
  find_program(PROTOC protoc)
  find_program(GRPC_PLUGIN grpc_cpp_plugin)
  if(NOT GRPC_FOUND OR NOT PROTOC OR NOT GRPC_PLUGIN)
    message(FATAL_ERROR
      "gRPC for C++, protoc or grpc_cpp_plugin is missing. To get them:\n"
      "  apt install libgrpc++-dev libprotobuf-dev protobuf-compiler-grpc pkg-config\n"
      "  brew install grpc\n"
      "  vcpkg install grpc")
  endif()
  set(grpc_libraries PkgConfig::GRPC)
endif()

set(proto_dir "${PROJECT_SOURCE_DIR}/proto")
set(generated_dir "${PROJECT_BINARY_DIR}/gen")
file(GLOB_RECURSE protos CONFIGURE_DEPENDS RELATIVE "${proto_dir}" "${proto_dir}/*.proto")
if(NOT protos)
  message(FATAL_ERROR "proto/ is missing; `arena proto proto` writes it.")
endif()
file(MAKE_DIRECTORY "${generated_dir}")

add_library(stubs STATIC)
foreach(proto IN LISTS protos)
  string(REGEX REPLACE "\\.proto$" "" stem "${proto}")
  set(outputs "${generated_dir}/${stem}.pb.cc" "${generated_dir}/${stem}.pb.h")
  set(options "--cpp_out=${generated_dir}")
  # Only this file has a service, and even an empty gRPC stub takes seconds to compile.
  if(proto STREQUAL "arena/wire/v1/bot.proto")
    list(APPEND outputs "${generated_dir}/${stem}.grpc.pb.cc" "${generated_dir}/${stem}.grpc.pb.h")
    list(APPEND options "--grpc_out=${generated_dir}" "--plugin=protoc-gen-grpc=${GRPC_PLUGIN}")
  endif()
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND "${PROTOC}" "--proto_path=${proto_dir}" ${options} "${proto_dir}/${proto}"
    DEPENDS "${proto_dir}/${proto}"
    VERBATIM)
  target_sources(stubs PRIVATE ${outputs})
endforeach()

target_include_directories(stubs SYSTEM PUBLIC "${generated_dir}")
target_link_libraries(stubs PUBLIC ${grpc_libraries})
if(NOT MSVC)
  # Generated code is most of the build, and its warnings are not the author's to fix.
  target_compile_options(stubs PRIVATE -O1 -w)
endif()
