#include "core/profile/trace.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

static void WriteString(FILE *file, const char *string) {
  fputc('"', file);
  for (const unsigned char *c = (const unsigned char *)string; *c; c++) {
    if (*c < ' ' || *c == '"' || *c == '\\') fprintf(file, "\\u%04x", *c);
    else fputc(*c, file);
  }
  fputc('"', file);
}

// The program's locale may put a comma in what %f prints.
static void WriteMicroseconds(FILE *file, const char *key, double seconds) {
  const long long nanoseconds = (long long)(1e9 * seconds);

  fprintf(file, ",\"%s\":%lld.%03lld", key, nanoseconds / 1000, nanoseconds % 1000);
}

static void WriteSlice(FILE *file, const Slice *slice, long process) {
  const EventKey *key = &slice->event->key;

  fprintf(file, ",\n{\"ph\":\"X\",\"pid\":%ld,\"tid\":%d,\"cat\":\"%s\",\"name\":", process, slice->thread,
          key->action);
  WriteString(file, key->name);
  WriteMicroseconds(file, "ts", slice->start);
  WriteMicroseconds(file, "dur", slice->seconds);
  if (key->size > 0) fprintf(file, ",\"args\":{\"unknowns\":%td}", key->size);
  fputc('}', file);
}

static bool WriteFile(const Profile *profile, const char *path, long process) {
  FILE *file = fopen(path, "w");

  if (!file) return false;
  fprintf(file,
          "{\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":%ld,\"name\":\"process_name\",\"args\":{\"name\":\"Sumac\"}}",
          process);
  for (CeedSize i = 0; i < profile->num_slices; i++) WriteSlice(file, &profile->slices[i], process);
  fputs("\n]}\n", file);
  const bool has_failed = ferror(file);

  return !fclose(file) && !has_failed;
}

// Ranks on several machines may share a folder, and have equal process numbers.
void WriteTrace(const Profile *profile, Text *outcome) {
  const char    *folder  = getenv("SUMAC_TRACE_DIR");
  const long     process = (long)getpid();
  struct utsname machine = {0};
  Text           path    = {0};

  uname(&machine);
  TextAppend(&path, "%s/sumac-trace-%s-%ld.json", folder && *folder ? folder : ".", machine.nodename, process);
  if (path.has_failed || !WriteFile(profile, path.data, process)) {
    TextAppend(outcome, "\nThe trace cannot be written to %s: %s. SUMAC_TRACE_DIR must name a writable folder.\n",
               TextString(&path), strerror(errno));
  } else {
    TextAppend(outcome, "\nPerfetto opens the trace %s", path.data);
    if (profile->num_dropped) TextAppend(outcome, ", which lacks the last %td calls", profile->num_dropped);
    TextAppend(outcome, "\n");
  }
  TextFree(&path);
}
