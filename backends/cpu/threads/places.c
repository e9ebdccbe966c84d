#define _GNU_SOURCE  // For cpu_set_t.

#include "backends/cpu/threads/variables.h"

#ifdef __linux__

#include <glob.h>
#include <stdio.h>

#include "backends/cpu/threads/places.h"
#include "core/memory.h"

// The processors or places first + i * stride, for i < count.
typedef struct {
  long first, count, stride;
} Interval;

static void AddCpu(cpu_set_t *set, long cpu) {
  if (cpu >= 0 && cpu < CPU_SETSIZE) CPU_SET(cpu, set);
}

static void AddInterval(cpu_set_t *set, Interval cpus) {
  for (long i = 0; i < cpus.count; i++) AddCpu(set, cpus.first + i * cpus.stride);
}

static void Subtract(cpu_set_t *set, const cpu_set_t *removed) {
  CPU_OR(set, set, removed);
  CPU_XOR(set, set, removed);
}

static void AddPlace(Places *places, cpu_set_t set) {
  CPU_AND(&set, &set, &places->allowed);
  if (CPU_COUNT(&set) && places->count < COUNT_OF(places->sets)) places->sets[places->count++] = set;
}

static void AddSingleCpu(Places *places, long cpu) {
  cpu_set_t set = {0};

  AddCpu(&set, cpu);
  AddPlace(places, set);
}

static void RemovePlace(Places *places, cpu_set_t set) {
  const int count = places->count;

  CPU_AND(&set, &set, &places->allowed);
  places->count = 0;
  for (int i = 0; i < count; i++) {
    if (!CPU_EQUAL(&places->sets[i], &set)) AddPlace(places, places->sets[i]);
  }
}

// Ranges, as Linux and GOMP_CPU_AFFINITY write them

// Reads first[-last[:stride]][,]
static bool ReadRange(const char **text, Interval *range) {
  long last;

  *range = (Interval){.count = 1, .stride = 1};
  if (!ReadNumber(text, 0, INT16_MAX, &range->first)) return false;
  if (ReadWord(text, "-")) {
    if (!ReadNumber(text, range->first, INT16_MAX, &last)) return false;
    if (ReadWord(text, ":") && !ReadNumber(text, 1, INT16_MAX, &range->stride)) return false;
    range->count = (last - range->first) / range->stride + 1;
  }
  ReadWord(text, ",");
  return true;
}

static bool ParseCpuList(const char *text, Places *places) {
  for (Interval range; !IsAtEnd(text);) {
    if (!ReadRange(&text, &range)) return false;
    for (long i = 0; i < range.count; i++) AddSingleCpu(places, range.first + i * range.stride);
  }
  return true;
}

// Named places

static const struct Level {
  const char *name, *siblings;  // The last file that matches `siblings` lists a processor's group.
  bool        is_split;         // Whether each processor of a group is a place of its own.
} levels[] = {
    {"threads", "topology/thread_siblings_list", true},   {"cores", "topology/thread_siblings_list", false},
    {"ll_caches", "cache/index*/shared_cpu_list", false}, {"numa_domains", "node*/cpulist", false},
    {"sockets", "topology/core_siblings_list", false},
};

static cpu_set_t GroupOf(int cpu, const struct Level *level) {
  cpu_set_t   group = {0};
  char        pattern[128], line[4096];
  glob_t      paths = {0};
  const char *text  = line;

  snprintf(pattern, sizeof pattern, "/sys/devices/system/cpu/cpu%d/%s", cpu, level->siblings);
  FILE *file = glob(pattern, 0, NULL, &paths) ? NULL : fopen(paths.gl_pathv[paths.gl_pathc - 1], "re");

  if (file && fgets(line, sizeof line, file)) {
    for (Interval range; ReadRange(&text, &range);) AddInterval(&group, range);
  }
  if (file) fclose(file);
  globfree(&paths);
  AddCpu(&group, cpu);
  return group;
}

static void AddLevel(Places *places, const struct Level *level) {
  cpu_set_t left = places->allowed;

  for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
    if (!CPU_ISSET(cpu, &left)) continue;
    const cpu_set_t group = GroupOf(cpu, level);

    Subtract(&left, &group);
    if (!level->is_split) AddPlace(places, group);
    for (int sibling = cpu; level->is_split && sibling < CPU_SETSIZE; sibling++) {
      if (CPU_ISSET(sibling, &group)) AddSingleCpu(places, sibling);
    }
  }
}

// Parses what may follow a level's name: [(count)]
static bool ParseLevel(const char *text, const struct Level *level, Places *places) {
  long most = INT32_MAX;

  if (ReadWord(&text, "(") && !(ReadNumber(&text, 1, INT32_MAX, &most) && ReadWord(&text, ")"))) return false;
  AddLevel(places, level);
  places->count = (int)SizeMin(places->count, most);
  return IsAtEnd(text);
}

// Explicit places

// Reads [:count[:stride]]
static bool ReadRepetition(const char **text, Interval *interval) {
  interval->count = interval->stride = 1;
  if (!ReadWord(text, ":")) return true;
  if (!ReadNumber(text, 1, INT16_MAX, &interval->count)) return false;
  return !ReadWord(text, ":") || ReadNumber(text, -INT16_MAX, INT16_MAX, &interval->stride);
}

// Reads a processor, or {[!]processor[:count[:stride]], ...}
static bool ReadPlace(const char **text, cpu_set_t *place) {
  const bool has_braces = ReadWord(text, "{");
  cpu_set_t  excluded   = {0};

  do {
    cpu_set_t *set  = ReadWord(text, "!") ? &excluded : place;
    Interval   cpus = {.count = 1};

    if (!ReadNumber(text, 0, INT16_MAX, &cpus.first) || (has_braces && !ReadRepetition(text, &cpus))) return false;
    AddInterval(set, cpus);
  } while (has_braces && ReadWord(text, ","));
  Subtract(place, &excluded);
  return !has_braces || ReadWord(text, "}");
}

static cpu_set_t Shifted(const cpu_set_t *set, long shift) {
  cpu_set_t shifted = {0};

  for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
    if (CPU_ISSET(cpu, set)) AddCpu(&shifted, cpu + shift);
  }
  return shifted;
}

// Parses a level, or [!]place[:count[:stride]], ...
static bool ParsePlaces(const char *text, Places *places) {
  for (int i = 0; i < COUNT_OF(levels); i++) {
    if (ReadWord(&text, levels[i].name)) return ParseLevel(text, &levels[i], places);
  }
  do {
    const bool is_excluded = ReadWord(&text, "!");
    cpu_set_t  place       = {0};
    Interval   copies;

    if (!ReadPlace(&text, &place) || !ReadRepetition(&text, &copies)) return false;
    for (long i = 0; i < copies.count; i++) {
      (is_excluded ? RemovePlace : AddPlace)(places, Shifted(&place, i * copies.stride));
    }
  } while (ReadWord(&text, ","));
  return IsAtEnd(text);
}

static void ReadPlaces(const char *name, bool (*parse)(const char *, Places *), const char *rule, Places *places) {
  if (!Variable(name) || (parse(Variable(name), places) && places->count)) return;
  WarnOfVariable(name, rule);
  places->count = 0;
}

void ListPlaces(Places *places) {
  places->count = 0;
  ReadPlaces("OMP_PLACES", ParsePlaces, "a name such as cores, or a list of usable places such as {0:2}:4:2", places);
  if (!places->count) ReadPlaces("GOMP_CPU_AFFINITY", ParseCpuList, "a list of usable processors such as 0-3", places);
  if (!places->count) AddLevel(places, &levels[0]);
}

#endif
