cmake_minimum_required(VERSION 3.16)
project(bot LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

include(stubs.cmake)

file(GLOB sources CONFIGURE_DEPENDS src/*.cc)
add_executable(bot ${sources})
target_link_libraries(bot PRIVATE stubs)

if(WIN32)
  # One place for the program, whichever generator is in use.
  set_target_properties(bot PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/$<CONFIG>")
endif()
