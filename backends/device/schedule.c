#include "backends/device/schedule.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

enum { MAX_STEPS = 12 };

// The steps ascend, and any value from the first to the last is allowed.
static const struct {
  const char *name;
  int         num_steps, steps[MAX_STEPS];
} choices[NUM_CHOICES] = {
    [CHOICE_FACTORS]   = {"factors", 2, {0, 1}},
    [CHOICE_GATHER]    = {"gather", 3, {1, 2, 3}},
    [CHOICE_COLUMNS]   = {"columns", 2, {0, 1}},
    [CHOICE_EARLY]     = {"early", 2, {0, 1}},
    [CHOICE_THREADS]   = {"threads", 10, {32, 64, 96, 128, 160, 192, 256, 384, 512, 1024}},
    [CHOICE_BATCH]     = {"batch", 10, {1, 8, 16, 24, 32, 48, 64, 128, 256, 1024}},
    [CHOICE_ROUNDS]    = {"rounds", 7, {1, 2, 3, 4, 6, 8, 64}},
    [CHOICE_REGISTERS] = {"registers", 11, {32, 40, 48, 56, 64, 80, 96, 128, 168, 208, 255}},
    [CHOICE_PREFETCH]  = {"prefetch", 2, {0, 1}},
    [CHOICE_LOOKAHEAD] = {"lookahead", 2, {0, 1}},
    [CHOICE_INPUT]     = {"input", 2, {0, 1}},
    [CHOICE_SORTED]    = {"sorted", 2, {0, 1}},
    [CHOICE_BANK]      = {"bank", 2, {0, 1}},
};

bool ChoiceStep(Choice choice, int direction, int *value) {
  const int count = choices[choice].num_steps;

  for (int i = 0; i < count; i++) {
    const int step = choices[choice].steps[direction > 0 ? i : count - 1 - i];

    if ((step - *value) * direction <= 0) continue;
    *value = step;
    return true;
  }
  return false;
}

static int RaiseUnknownChoice(Ceed ceed, const char *origin, const char *item, int length) {
  Text known = {0};

  for (Choice c = 0; c < NUM_CHOICES; c++) TextAppend(&known, "%s%s", c ? ", " : "", choices[c].name);
  const int err =
      CEED_RAISE(ceed, CEED_ERROR_UNSUPPORTED, "%s has \"%.*s\"; each item must be name=number, with one of %s", origin,
                 length, item, TextString(&known));

  TextFree(&known);
  return err;
}

static int ParseItem(Ceed ceed, const char *origin, const char *item, int length, Schedule *schedule) {
  for (Choice c = 0; c < NUM_CHOICES; c++) {
    const size_t name_length = strlen(choices[c].name);
    const int    least = choices[c].steps[0], most = choices[c].steps[choices[c].num_steps - 1];
    char        *end;

    if (strncmp(item, choices[c].name, name_length) || item[name_length] != '=') continue;
    const char *digits = item + name_length + 1;
    const long  value  = strtol(digits, &end, 10);

    CEED_REQUIRE(ceed, end > digits && end == item + length && value >= least && value <= most, CEED_ERROR_UNSUPPORTED,
                 "%s has \"%.*s\"; %s must be a whole number from %d to %d", origin, length, item, choices[c].name,
                 least, most);
    *schedule = ScheduleWith(*schedule, c, (int)value);
    return CEED_ERROR_SUCCESS;
  }
  return RaiseUnknownChoice(ceed, origin, item, length);
}

int ScheduleParse(Ceed ceed, const char *origin, const char *text, Schedule *schedule) {
  static const char separators[] = ", \t\r\n";

  for (const char *item = text; *(item += strspn(item, separators)); item += strcspn(item, separators)) {
    CEED_CALL(ParseItem(ceed, origin, item, (int)strcspn(item, separators), schedule));
  }
  return CEED_ERROR_SUCCESS;
}

void ScheduleDescribe(const Schedule *schedule, Text *text) {
  const char *separator = "";

  for (Choice c = 0; c < NUM_CHOICES; c++) {
    if (!schedule->is_made[c]) continue;
    const CeedSize value = SizeMin(schedule->values[c], choices[c].steps[choices[c].num_steps - 1]);

    TextAppend(text, "%s%s=%td", separator, choices[c].name, SizeMax(value, choices[c].steps[0]));
    separator = ",";
  }
}
