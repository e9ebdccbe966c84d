// A lock is a symbolic link beside the entry, whose text names its holder. Making one is atomic on network file systems
// too, where flock is often absent or local to a host. To take over from a holder that has died or stalled, waiters
// compete for the lock of the next rank, since several could each remove the old link and believe that they had won.
#include "backends/jit/cache_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/clock.h"

enum { PATIENCE_SECONDS = 20, MAX_RANK = 2, HOST_CAPACITY = 256, HOLDER_CAPACITY = HOST_CAPACITY + 64 };
enum { FIRST_PAUSE_NS = 2000000, LONGEST_PAUSE_NS = 250000000 };

typedef enum { LOCK_TAKEN, LOCK_BUSY, LOCK_ABANDONED, LOCK_GONE } LockState;

static void NameLock(Digest key, int rank, char name[CACHE_NAME_CAPACITY]) {
  char ending[32];

  snprintf(ending, sizeof ending, ".lock%d", rank);
  CacheNameFile(key, ending, name);
}

// A holder's text is "process.nanoseconds@host". The time tells apart the threads of a process.
static void NameSelf(char self[HOLDER_CAPACITY]) {
  char            host[HOST_CAPACITY] = "";
  struct timespec now                 = {0};

  gethostname(host, sizeof host - 1);
  clock_gettime(CLOCK_REALTIME, &now);
  snprintf(self, HOLDER_CAPACITY, "%ld.%ld@%s", (long)getpid(), now.tv_nsec, host);
}

// Only a process on this host can be known to be dead.
static bool IsDead(const char *holder, const char *self) {
  const char *host    = strchr(holder, '@');
  const pid_t process = (pid_t)strtol(holder, NULL, 10);

  return host && !strcmp(host, strchr(self, '@')) && process > 0 && kill(process, 0) && errno == ESRCH;
}

// `awaited` is empty at first, and then keeps the holder that was found. Another holder means that this one let go.
static LockState Inspect(int folder, const char *name, const char *self, char awaited[HOLDER_CAPACITY]) {
  char        holder[HOLDER_CAPACITY] = "";
  struct stat status;

  if (readlinkat(folder, name, holder, sizeof holder - 1) < 0 || fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) ||
      (*awaited && strcmp(holder, awaited))) {
    return LOCK_GONE;
  }
  memcpy(awaited, holder, sizeof holder);
  return IsDead(holder, self) || difftime(time(NULL), status.st_mtime) > PATIENCE_SECONDS ? LOCK_ABANDONED : LOCK_BUSY;
}

// Opening the folder anew makes an NFS client drop what it remembers of the names in it.
static LockState Poll(const Cache *cache, const char *name, const char *self, char awaited[HOLDER_CAPACITY]) {
  const int folder = CacheOpenFolder(cache);

  if (folder < 0) return LOCK_GONE;
  const LockState state =
      !*awaited && !symlinkat(self, folder, name) ? LOCK_TAKEN : Inspect(folder, name, self, awaited);

  close(folder);
  return state;
}

// The waiter keeps time too, since the file server's clock may be ahead of its own.
static LockState Contend(const Cache *cache, Digest key, int rank) {
  const time_t deadline = (time_t)SecondsNow() + PATIENCE_SECONDS;
  char         name[CACHE_NAME_CAPACITY], self[HOLDER_CAPACITY], awaited[HOLDER_CAPACITY] = "";

  NameLock(key, rank, name);
  NameSelf(self);
  for (long pause = FIRST_PAUSE_NS; (time_t)SecondsNow() <= deadline;) {
    const LockState state = Poll(cache, name, self, awaited);

    if (state != LOCK_BUSY) return state;
    nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
    if (pause < LONGEST_PAUSE_NS) pause += pause / 4;
  }
  return LOCK_ABANDONED;
}

CacheLock CacheLockOrWait(const Cache *cache, Digest key) {
  for (int rank = 1; rank <= MAX_RANK; rank++) {
    const LockState state = Contend(cache, key, rank);

    if (state != LOCK_ABANDONED) return (CacheLock){key, state == LOCK_TAKEN ? rank : 0};
  }
  // Everyone who gets here compiles, and then removes the abandoned links.
  return (CacheLock){key, MAX_RANK};
}

void CacheUnlock(const Cache *cache, CacheLock lock) {
  const int folder = lock.rank ? CacheOpenFolder(cache) : -1;
  char      name[CACHE_NAME_CAPACITY];

  if (folder < 0) return;
  for (int rank = 1; rank <= lock.rank; rank++) {
    NameLock(lock.key, rank, name);
    unlinkat(folder, name, 0);
  }
  close(folder);
}
