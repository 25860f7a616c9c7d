// Your bot. Each line from arena begins with a keyword, and "go" asks for an answer.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char line[1 << 21], best[1 << 17];
static int seen[14];  // In Good Joker Bad Joker, the cards of each rank that no rival holds.

// Leave the next seat few values to answer with, and spend a joker only to stay in.
static int bunnies_merit(const char *label) {
  int card;
  char call[16] = "";
  if (sscanf(label, "%d %15s", &card, call) < 1) return strcmp(label, "ditch") == 0;
  if (card == 1 || card == 7) return 1;
  if (strcmp(call, "double") == 0) return 20;
  return strcmp(call, "higher") == 0 ? card : 15 - card;
}

// Throw as much as possible, and lay a rank that the next seat is unlikely to hold.
static int jokers_merit(const char *label) {
  static const char ranks[] = "A23456789TJQK";
  if (strncmp(label, "lay ", 4) != 0) return (int)strlen(label);
  const char *rank = strchr(ranks, label[4]);
  return rank && strcmp(label, "lay JK") != 0 ? seen[rank - ranks + 1] : 0;
}

int main(void) {
  char game[64] = "";
  int most = -1, rank;
  unsigned long long seed;
  while (fgets(line, sizeof line, stdin)) {
    line[strcspn(line, "\r\n")] = '\0';
    char *rest = line + strcspn(line, " ");
    if (*rest) *rest++ = '\0';  // Now `line` is the keyword, and `rest` is what follows it.
    int jokers = strcmp(game, "good-joker-bad-joker") == 0;

    if (strcmp(line, "playing") == 0) {
      sscanf(rest, "%63s", game);
    } else if (strcmp(line, "start") == 0) {
      if (sscanf(rest, "%*d %llu", &seed) == 1) srand((unsigned)seed);
    } else if (strcmp(line, "view") == 0) {
      most = -1;
      memset(seen, 0, sizeof seen);
    } else if (jokers && (strcmp(line, "hand") == 0 || strcmp(line, "discards") == 0)) {
      if (sscanf(rest, "%d", &rank) == 1) seen[rank]++;
    } else if (strcmp(line, "legal") == 0 || strcmp(line, "example") == 0) {
      int merit = strcmp(game, "bad-bunnies") == 0 ? bunnies_merit(rest)
                  : jokers                         ? jokers_merit(rest)
                                                   : rand();
      if (merit > most) {
        most = merit;
        snprintf(best, sizeof best, "%s", rest);
      }
    } else if (strcmp(line, "go") == 0) {
      // To see a text beside this move in replays: printf("note merit %d\n", most);
      // Debugging goes to stderr, as stdout is only for answers.
      printf("%s\n", best);
      fflush(stdout);
    }
  }
  return 0;
}
