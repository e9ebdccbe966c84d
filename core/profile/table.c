#include "core/profile/table.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/memory.h"

enum { MIN_NAME_WIDTH = 24, MAX_NAME_WIDTH = 60, TERM_INDENT = 2, MAX_TERMS = 12, MIN_REPEATS = 3 };

// Advice is given only where it is worth a user's while: for an event with this share of the library's time, and for
// costs with these shares of the event's.
static const double least_share = 0.02, least_copy_share = 0.1, least_qfunction_share = 0.5;

typedef struct {
  const Event **events;  // Those with calls, from the slowest.
  CeedSize      count;
  double        seconds, accounted_seconds, work_seconds;  // Work leaves out the setup, which a long run would dwarf.
  int           name_width;
  bool          has_one_resource;
  Text         *text;
} Table;

static int FromSlowest(const void *left, const void *right) {
  const Event *a = *(const Event *const *)left, *b = *(const Event *const *)right;

  if (IsOverhead(a->key.kind) != IsOverhead(b->key.kind)) return IsOverhead(a->key.kind) ? 1 : -1;
  return (a->tally.seconds < b->tally.seconds) - (a->tally.seconds > b->tally.seconds);
}

static double QFunctionShare(const Event *event) {
  return event->tally.sampled_seconds > 0 ? event->tally.qfunction_seconds / event->tally.sampled_seconds : 0;
}

static void AppendNumber(Text *text, int width, int precision, bool is_known, double value) {
  if (is_known) TextAppend(text, " %*.*f", width, precision, value);
  else TextAppend(text, " %*s", width, "");
}

static void AppendRow(const Table *table, const Event *event, int indent) {
  const Tally *tally    = &event->tally;
  const bool   is_timed = tally->num_timed > 0;
  Text        *text     = table->text;

  TextAppend(text, "%*s%-*s %-12s", indent, "", table->name_width - indent, event->key.name, event->key.action);
  AppendNumber(text, 11, 0, event->key.size > 0, (double)event->key.size);
  AppendNumber(text, 8, 0, true, tally->num_calls);
  AppendNumber(text, 10, 6, is_timed, tally->seconds);
  AppendNumber(text, 5, 1, is_timed, 100 * tally->seconds / table->seconds);
  AppendNumber(text, 7, 1, tally->bytes > 0 && tally->seconds > 0, 1e-9 * tally->bytes / tally->seconds);
  AppendNumber(text, 11, 0, tally->sampled_seconds > 0, 100 * QFunctionShare(event));
  TextAppend(text, "  %s", event->plan ? event->plan : "");
  if (!table->has_one_resource) TextAppend(text, " on %s", event->resource);
  while (text->length && text->data[text->length - 1] == ' ') text->length--;
  TextAppend(text, "\n");
}

static void AppendRows(const Table *table, const Event *parent, int indent) {
  int num_rows = 0;

  for (CeedSize i = 0; i < table->count; i++) {
    const Event *event = table->events[i];

    if (event->parent != parent || (parent && ++num_rows > MAX_TERMS)) continue;
    AppendRow(table, event, indent);
    if (event->key.kind == EVENT_OPERATOR) AppendRows(table, event, indent + TERM_INDENT);
  }
  if (num_rows > MAX_TERMS) TextAppend(table->text, "%*s(%d more terms)\n", indent, "", num_rows - MAX_TERMS);
}

static void StartAdvice(const Event *event, Text *advice) {
  TextAppend(advice, "- %s (%s", event->key.name, event->key.action);
  if (event->key.size > 0) TextAppend(advice, ", %td unknowns", event->key.size);
  TextAppend(advice, ") ");
}

static void AdviseOnPlan(const Event *event, Text *advice) {
  if (event->refusals.length) {
    StartAdvice(event, advice);
    TextAppend(advice, "has the slow plan \"%s\"%s:\n%s", event->plan,
               event->runs_on_host ? ", with its QFunction on the host" : "", event->refusals.data);
  }
  if (!event->spilled_bytes) return;
  StartAdvice(event, advice);
  TextAppend(advice,
             "spills %zu bytes of each thread's registers. Give the QFunction's loops constant bounds, keep fewer "
             "values alive in it, or try SUMAC_TUNE=1.\n",
             event->spilled_bytes);
}

static void AdviseOnCosts(const Event *event, Text *advice) {
  const Tally *tally = &event->tally;

  if (tally->num_copying >= MIN_REPEATS && 2 * tally->num_copying >= tally->num_calls && !event->runs_on_host &&
      tally->copy_seconds >= least_copy_share * tally->seconds) {
    StartAdvice(event, advice);
    TextAppend(advice,
               "copied between host and device in %.0f of %.0f calls, for %.6f s. Keep vectors and contexts on the "
               "device between calls, with CEED_MEM_DEVICE and the CeedVector operations.\n",
               tally->num_copying, tally->num_calls, tally->copy_seconds);
  }
  if (QFunctionShare(event) <= least_qfunction_share) return;
  StartAdvice(event, advice);
  TextAppend(advice, "spends %.0f%% of its time in the QFunction. %s that its loop has no branches or library calls.\n",
             100 * QFunctionShare(event),
             event->has_compiled_qfunction
                 ? "See in its plan that it was compiled, that it stores what it needs again, and"
                 : "Compile that with -O3 -march=native, or use /cpu/self/gen, and see");
}

// A term that ran in a graph has no time of its own.
static bool Matters(const Table *table, const Event *event) {
  if (!event->tally.num_timed && event->parent) return Matters(table, event->parent);
  return event->tally.seconds + event->tally.copy_seconds >= least_share * table->work_seconds;
}

static void AppendAdvice(const Table *table) {
  Text advice = {0};

  for (CeedSize i = 0; i < table->count; i++) {
    const Event *event = table->events[i];

    if (IsOverhead(event->key.kind) || !Matters(table, event)) continue;
    AdviseOnPlan(event, &advice);
    AdviseOnCosts(event, &advice);
  }
  if (advice.length) TextAppend(table->text, "\nWhat could be faster:\n%s", advice.data);
  TextFree(&advice);
}

static void Survey(const Profile *profile, Table *table) {
  for (const Event *event = profile->events; event; event = event->next) {
    if (!event->tally.num_calls) continue;
    const CeedSize width = (CeedSize)strlen(event->key.name) + (event->parent ? TERM_INDENT : 0);

    table->events[table->count++] = event;
    table->name_width             = (int)SizeMin(SizeMax(table->name_width, width), MAX_NAME_WIDTH);
    table->has_one_resource &= event->resource == table->events[0]->resource;
    if (!event->parent && event->key.kind != EVENT_SETUP) table->work_seconds += event->tally.seconds;
    if (!event->parent) table->accounted_seconds += event->tally.seconds;
  }
  qsort(table->events, table->count, sizeof *table->events, FromSlowest);
}

void AppendTable(const Profile *profile, double seconds, Text *text) {
  Table table = {.events           = malloc(profile->num_events * sizeof *table.events),
                 .seconds          = seconds,
                 .name_width       = MIN_NAME_WIDTH,
                 .has_one_resource = true,
                 .text             = text};

  if (!table.events) return;
  Survey(profile, &table);
  TextAppend(text, "\nSumac's profile of process %ld%s%s: %.6f s since CeedInit, of which %.6f s are listed\n\n",
             (long)getpid(), table.has_one_resource ? " on " : "",
             table.has_one_resource ? table.events[0]->resource : "", seconds, table.accounted_seconds);
  TextAppend(text, "%-*s %-12s %11s %8s %10s %5s %7s %11s  %s\n", table.name_width, "Event", "Action", "Unknowns",
             "Calls", "Seconds", "%", "GB/s", "QFunction %", "Plan");
  AppendRows(&table, NULL, 0);
  AppendAdvice(&table);
  free(table.events);
}
