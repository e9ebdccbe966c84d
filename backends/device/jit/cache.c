// An entry is a file named after its key. It holds a digest of the key and the data, and then the data.
#include "backends/device/jit/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { DEFAULT_MEGABYTES = 256, KEY_DIGITS = 32 };
#define SUFFIX ".kernel"

static const char *Variable(const char *name) {
  const char *value = getenv(name);

  return value && *value ? value : NULL;
}

static const char *ReadSizeLimit(Cache *cache) {
  const char *setting   = Variable("SUMAC_CACHE_MB");
  char       *end       = NULL;
  const long  megabytes = setting ? strtol(setting, &end, 10) : DEFAULT_MEGABYTES;

  if (megabytes < 0 || megabytes > INT_MAX || (end && *end)) return "SUMAC_CACHE_MB is not a number of megabytes";
  cache->max_bytes = (uint64_t)megabytes << 20;
  return megabytes ? NULL : "SUMAC_CACHE_MB is 0";
}

static const char *ReadPath(Cache *cache) {
  const char *own = Variable("SUMAC_CACHE_DIR"), *xdg = Variable("XDG_CACHE_HOME"), *home = Variable("HOME");
  int         length;

  if (own) length = snprintf(cache->path, PATH_MAX, "%s", own);
  else if (xdg && *xdg == '/') length = snprintf(cache->path, PATH_MAX, "%s/sumac", xdg);
  else if (home) length = snprintf(cache->path, PATH_MAX, "%s/.cache/sumac", home);
  else return "none of SUMAC_CACHE_DIR, XDG_CACHE_HOME and HOME is set";
  return length < PATH_MAX ? NULL : "its path is too long";
}

static void MakeFolders(char *path) {
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, S_IRWXU);
    *slash = '/';
  }
  mkdir(path, S_IRWXU);
}

// Entries are code that we will run, so nobody else may be able to put one there. All later access goes through the
// descriptor that was checked.
static const char *OpenFolder(Cache *cache) {
  struct stat status;

  if (access(cache->path, F_OK)) MakeFolders(cache->path);
  cache->folder = open(cache->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (cache->folder < 0) return "the folder cannot be made or opened";
  if (!fstat(cache->folder, &status) && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH))) {
    return NULL;
  }
  close(cache->folder);
  return "other users can write to the folder";
}

void CacheOpen(Cache *cache) {
  *cache           = (Cache){0};
  cache->objection = ReadPath(cache);
  if (!cache->objection) cache->objection = ReadSizeLimit(cache);
  if (!cache->objection) cache->objection = OpenFolder(cache);
  cache->is_open = !cache->objection;
}

void CacheClose(Cache *cache) {
  if (cache->is_open) close(cache->folder);
  cache->is_open = false;
}

int CacheOpenFolder(const Cache *cache) {
  return cache->is_open ? openat(cache->folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
}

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

  if (data && ReadAll(file, data, *size) && DigestsEqual(check, DigestBytes(key, data, *size))) return data;
  free(data);
  return NULL;
}

void *CacheRead(const Cache *cache, Digest key, size_t *size) {
  char name[CACHE_NAME_CAPACITY];

  if (!cache->is_open) return NULL;
  CacheNameFile(key, "", name);
  const int file = openat(cache->folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

  if (file < 0) return NULL;
  void *data = ReadEntry(cache, file, key, size);

  if (data) futimens(file, NULL);  // Marks it as recently used.
  close(file);
  return data;
}

// Trimming reads the whole folder, so a process does it before its first write and then only now and again. It leaves
// room for the writes in between.
static void MakeRoom(Cache *cache, uint64_t bytes) {
  if (bytes > cache->bytes_until_trim) {
    cache->bytes_until_trim = bytes > cache->max_bytes / 8 ? bytes : cache->max_bytes / 8;
    CacheTrim(cache, cache->max_bytes - cache->bytes_until_trim);
  }
  cache->bytes_until_trim -= bytes;
}

void CacheWrite(Cache *cache, Digest key, const void *data, size_t size) {
  char            name[CACHE_NAME_CAPACITY], draft[2 * CACHE_NAME_CAPACITY];
  struct timespec now = {0};

  if (!cache->is_open || size + sizeof(Digest) > cache->max_bytes) return;
  MakeRoom(cache, size + sizeof(Digest));
  CacheNameFile(key, "", name);
  // The time tells apart threads, and equal process numbers on hosts that share the folder.
  clock_gettime(CLOCK_REALTIME, &now);
  snprintf(draft, sizeof draft, "%s.%ld.%ld", name, (long)getpid(), now.tv_nsec);
  const int file = openat(cache->folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);

  if (file < 0) return;
  const Digest check      = DigestBytes(key, data, size);
  const bool   is_written = WriteAll(file, &check, sizeof check) && WriteAll(file, data, size);

  if (close(file) || !is_written || renameat(cache->folder, draft, cache->folder, name)) {
    unlinkat(cache->folder, draft, 0);
  }
}

typedef struct {
  char     name[CACHE_NAME_CAPACITY];
  time_t   last_use;
  uint64_t bytes;
} Entry;

static int CompareAges(const void *a, const void *b) {
  const time_t first = ((const Entry *)a)->last_use, second = ((const Entry *)b)->last_use;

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

    *entry = (Entry){.last_use = status.st_mtime, .bytes = (uint64_t)status.st_size};
    memcpy(entry->name, item->d_name, strlen(item->d_name));
    usage->bytes += entry->bytes;
  }
  return entries;
}

CacheUsage CacheTrim(const Cache *cache, uint64_t max_bytes) {
  CacheUsage usage   = {0};
  const int  folder  = CacheOpenFolder(cache);
  DIR       *listing = folder < 0 ? NULL : fdopendir(folder);

  if (!listing) {
    if (folder >= 0) close(folder);
    return usage;
  }
  Entry       *entries = ListEntries(listing, &usage);
  const size_t count   = usage.num_entries;

  if (count) qsort(entries, count, sizeof *entries, CompareAges);
  for (size_t i = 0; i < count && (usage.bytes > max_bytes || !max_bytes); i++) {
    if (unlinkat(folder, entries[i].name, 0) && errno != ENOENT) continue;
    usage.num_entries--;
    usage.bytes -= entries[i].bytes;
  }
  free(entries);
  closedir(listing);
  return usage;
}
