// An entry is a file named after its key. It holds a digest of the key and the data, and then the data.
//
// The tally spares writers from reading the folder. It is a file with a byte for each kilobyte of the entries, so that
// any number of processes can add to it, by appending, with no lock.
#include "backends/jit/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { DEFAULT_MEGABYTES = 256, KEY_DIGITS = 32, TALLY_UNIT = 1024, SECONDS_BETWEEN_MARKS = 3600 };
#define SUFFIX ".kernel"
#define FILE_FLAGS (O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)
#define TALLY ".sumac-tally"

static const char *ReadSizeLimit(Cache *cache) {
  const char *setting   = CacheVariable("SUMAC_CACHE_MB");
  char       *end       = NULL;
  const long  megabytes = setting ? strtol(setting, &end, 10) : DEFAULT_MEGABYTES;

  if (megabytes < 0 || megabytes > INT_MAX || (end && *end)) return "SUMAC_CACHE_MB is not a number of megabytes";
  cache->max_bytes = (uint64_t)megabytes << 20;
  return megabytes ? NULL : "SUMAC_CACHE_MB is 0";
}

void CacheOpen(Cache *cache) {
  *cache           = (Cache){0};
  cache->objection = CacheFolderLocate(&cache->folder);
  if (!cache->objection) cache->objection = ReadSizeLimit(cache);
  if (!cache->objection) cache->objection = CacheFolderPrepare(&cache->folder);
  cache->is_open = !cache->objection;
}

int CacheOpenFolder(const Cache *cache) { return cache->is_open ? CacheFolderOpen(&cache->folder) : -1; }

void CacheNameFile(Digest key, const char *ending, char name[CACHE_NAME_CAPACITY]) {
  snprintf(name, CACHE_NAME_CAPACITY, "%016" PRIx64 "%016" PRIx64 SUFFIX "%s", key.high, key.low, ending);
}

// Also true for what a killed writer has left. The folder may hold other files, which are not ours to remove.
static bool IsEntry(const char *name) {
  return strspn(name, "0123456789abcdef") == KEY_DIGITS && !strncmp(name + KEY_DIGITS, SUFFIX, strlen(SUFFIX)) &&
         strlen(name) < CACHE_NAME_CAPACITY;
}

static bool ReadAll(int file, void *data, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = read(file, (char *)data + done, size - done);

    if (count > 0) done += (size_t)count;
    else if (count == 0 || errno != EINTR) return false;
  }
  return true;
}

static bool WriteAll(int file, const void *data, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = write(file, (const char *)data + done, size - done);

    if (count > 0) done += (size_t)count;
    else if (count == 0 || errno != EINTR) return false;
  }
  return true;
}

static void *ReadEntry(const Cache *cache, int file, Digest key, size_t *size) {
  struct stat status;
  Digest      check;

  if (fstat(file, &status) || !S_ISREG(status.st_mode) || status.st_size <= (off_t)sizeof check) return NULL;
  if ((uint64_t)status.st_size > cache->max_bytes || !ReadAll(file, &check, sizeof check)) return NULL;
  *size      = (size_t)status.st_size - sizeof check;
  void *data = malloc(*size);

  if (!data || !ReadAll(file, data, *size) || !DigestsEqual(check, DigestBytes(key, data, *size))) {
    free(data);
    return NULL;
  }
  // The date marks the last use, but only roughly, since a write for each hit would load a shared file system.
  if (difftime(time(NULL), status.st_mtime) > SECONDS_BETWEEN_MARKS) futimens(file, NULL);
  return data;
}

void *CacheRead(const Cache *cache, Digest key, size_t *size) {
  const int folder = CacheOpenFolder(cache);
  char      name[CACHE_NAME_CAPACITY];

  if (folder < 0) return NULL;
  CacheNameFile(key, "", name);
  const int file = openat(folder, name, O_RDONLY | FILE_FLAGS);

  close(folder);
  if (file < 0) return NULL;
  void *data = ReadEntry(cache, file, key, size);

  close(file);
  return data;
}

typedef struct {
  char     name[CACHE_NAME_CAPACITY];
  double   last_use;
  uint64_t bytes;
} Entry;

static int CompareAges(const void *a, const void *b) {
  const double first = ((const Entry *)a)->last_use, second = ((const Entry *)b)->last_use;

  return (first > second) - (first < second);
}

// Short of memory, it lists only some.
static Entry *ListEntries(DIR *listing, CacheUsage *usage) {
  Entry *entries  = NULL;
  size_t capacity = 0;

  for (const struct dirent *item; (item = readdir(listing));) {
    struct stat status;

    if (!IsEntry(item->d_name) || fstatat(dirfd(listing), item->d_name, &status, AT_SYMLINK_NOFOLLOW)) continue;
    if (usage->num_entries == capacity) {
      capacity    = 2 * capacity + 64;
      Entry *more = realloc(entries, capacity * sizeof *entries);

      if (!more) break;
      entries = more;
    }
    Entry *entry = &entries[usage->num_entries++];

    *entry = (Entry){.last_use = (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec,
                     .bytes    = (uint64_t)status.st_size};
    memcpy(entry->name, item->d_name, strlen(item->d_name));
    usage->bytes += entry->bytes;
  }
  return entries;
}

static CacheUsage RemoveOldest(DIR *listing, uint64_t max_bytes) {
  CacheUsage   usage   = {0};
  Entry       *entries = ListEntries(listing, &usage);
  const size_t count   = usage.num_entries;

  if (count) qsort(entries, count, sizeof *entries, CompareAges);
  for (size_t i = 0; i < count && (usage.bytes > max_bytes || !max_bytes); i++) {
    if (unlinkat(dirfd(listing), entries[i].name, 0) && errno != ENOENT) continue;
    usage.num_entries--;
    usage.bytes -= entries[i].bytes;
  }
  free(entries);
  return usage;
}

CacheUsage CacheTrim(const Cache *cache, uint64_t max_bytes) {
  const int folder  = CacheOpenFolder(cache);
  DIR      *listing = folder < 0 ? NULL : fdopendir(folder);

  if (!listing) {
    if (folder >= 0) close(folder);
    return (CacheUsage){0};
  }
  const CacheUsage usage = RemoveOldest(listing, max_bytes);

  if (!max_bytes) unlinkat(folder, TALLY, 0);
  closedir(listing);
  return usage;
}

static off_t InTallyUnits(uint64_t bytes) { return (off_t)((bytes + TALLY_UNIT - 1) / TALLY_UNIT); }

static off_t FileSize(int file) {
  struct stat status;

  return file < 0 || fstat(file, &status) ? 0 : status.st_size;
}

static bool AddToTally(int tally, uint64_t bytes) {
  const size_t count    = (size_t)InTallyUnits(bytes);
  void        *marks    = calloc(count, 1);
  const bool   is_added = marks && WriteAll(tally, marks, count);

  free(marks);
  return is_added;
}

// Trims the folder, with room to spare for the writes to come, and corrects the tally. What others add meanwhile stays
// in the tally, since the listing may have missed it.
static void Recount(const Cache *cache, int folder, int tally, uint64_t newest_bytes) {
  const uint64_t   goal   = cache->max_bytes - cache->max_bytes / 8;
  const off_t      before = FileSize(tally);
  const CacheUsage usage  = CacheTrim(cache, newest_bytes > goal ? newest_bytes : goal);
  const off_t      after  = FileSize(tally);

  if (tally >= 0 && ftruncate(tally, InTallyUnits(usage.bytes) + (after > before ? after - before : 0))) {
    unlinkat(folder, TALLY, 0);
  }
}

// A new tally knows nothing of the folder. One key in 256 also causes a recount, since NFS can lose an append, and a
// killed writer makes none.
static void KeepLimit(const Cache *cache, int folder, Digest key, uint64_t bytes) {
  const int  tally      = openat(folder, TALLY, O_WRONLY | O_CREAT | O_APPEND | FILE_FLAGS, S_IRUSR | S_IWUSR);
  const bool is_trusted = tally >= 0 && FileSize(tally) && AddToTally(tally, bytes) && key.low % 256;

  if (!is_trusted || FileSize(tally) > InTallyUnits(cache->max_bytes)) Recount(cache, folder, tally, bytes);
  if (tally >= 0) close(tally);
}

static bool Publish(int folder, Digest key, const void *data, size_t size) {
  char            name[CACHE_NAME_CAPACITY], draft[2 * CACHE_NAME_CAPACITY];
  struct timespec now = {0};

  CacheNameFile(key, "", name);
  // The time tells apart threads, and equal process numbers on hosts that share the folder.
  clock_gettime(CLOCK_REALTIME, &now);
  snprintf(draft, sizeof draft, "%s.%ld.%ld", name, (long)getpid(), now.tv_nsec);
  const int file = openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);

  if (file < 0) return false;
  const Digest check      = DigestBytes(key, data, size);
  const bool   is_written = WriteAll(file, &check, sizeof check) && WriteAll(file, data, size);

  if (!close(file) && is_written && !renameat(folder, draft, folder, name)) return true;
  unlinkat(folder, draft, 0);
  return false;
}

void CacheWrite(const Cache *cache, Digest key, const void *data, size_t size) {
  const uint64_t bytes  = size + sizeof(Digest);
  const int      folder = bytes > cache->max_bytes ? -1 : CacheOpenFolder(cache);

  if (folder < 0) return;
  if (Publish(folder, key, data, size)) KeepLimit(cache, folder, key, bytes);
  close(folder);
}
