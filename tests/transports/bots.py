"""Small bots on stdin and stdout."""

import shutil

import pytest

needs_compiler = pytest.mark.skipif(not shutil.which("c++"), reason="needs a C and C++ compiler")

LOOP = """
while read -r word rest; do
  case $word in legal) choice=$rest ;; go) {} ;; esac
done
"""
ANSWER = 'echo "$choice"'
LAST_LEGAL = r"""
#include <stdio.h>
#include <string.h>
int main(void) {
  static char line[65536], choice[65536];
  while (fgets(line, sizeof line, stdin)) {
    if (!strncmp(line, "legal ", 6)) strcpy(choice, line + 6);
    if (!strncmp(line, "go", 2)) printf("%s\n", choice), fflush(stdout);
  }
}
"""
IN_CPP = r"""
#include <iostream>
#include <string>
int main() {
  for (std::string line, choice; std::getline(std::cin, line);) {
    if (line.starts_with("legal ")) choice = line.substr(6);
    if (line.starts_with("go")) std::cout << choice << std::endl;
  }
}
"""


def shell_bot(desk, name, answer=ANSWER, before="", script=None, **keys):
    desk.write(f"{name}/bot.sh", script or before + LOOP.format(answer))
    return {"name": name, "command": ["sh", "bot.sh"], "dir": name, "transport": "stdio", **keys}
