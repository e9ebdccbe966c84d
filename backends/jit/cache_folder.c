// Locates and makes the kernel cache's folder, and checks that no other user can write to it.
#include "backends/jit/cache_folder.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

const char *CacheVariable(const char *name) {
  const char *value = getenv(name);

  return value && *value ? value : NULL;
}

const char *CacheFolderLocate(CacheFolder *folder) {
  const char *start = CacheVariable("SUMAC_CACHE_DIR"), *rest = "", *xdg = CacheVariable("XDG_CACHE_HOME");
  char        here[PATH_MAX] = "";

  if (!start) {
    const bool has_xdg = xdg && *xdg == '/';

    start = has_xdg ? xdg : CacheVariable("HOME");
    rest  = has_xdg ? "/sumac" : "/.cache/sumac";
  }
  if (!start) return "none of SUMAC_CACHE_DIR, XDG_CACHE_HOME and HOME is set";
  if (*start != '/' && !getcwd(here, sizeof here)) return "its path is relative, and the working directory is unknown";
  const int length = snprintf(folder->path, PATH_MAX, "%s%s%s%s", here, *here ? "/" : "", start, rest);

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

// Systems whose umask is 002 give each user a primary group of the user's own name, with no other member.
static bool IsPrivateGroup(gid_t id) {
  char          user_text[4096], group_text[4096];
  struct passwd user_entry, *user;
  struct group  group_entry, *group;

  if (getpwuid_r(geteuid(), &user_entry, user_text, sizeof user_text, &user) || !user || user->pw_gid != id)
    return false;
  if (getgrgid_r(id, &group_entry, group_text, sizeof group_text, &group) || !group) return false;
  for (char **member = group->gr_mem; *member; member++) {
    if (strcmp(*member, user->pw_name)) return false;
  }
  return !strcmp(group->gr_name, user->pw_name);
}

// With an access control list, the group's bits stand for all the users that it names.
static bool MayHaveAccessList(int descriptor) {
#ifdef __linux__
  return fgetxattr(descriptor, "system.posix_acl_access", NULL, 0) >= 0;
#else
  return true;
#endif
}

// Entries are code that we will run, so nobody else may be able to put one there.
static const char *FindRisk(const CacheFolder *folder, int descriptor) {
  struct stat status;

  if (fstat(descriptor, &status) || status.st_uid != geteuid()) return "the folder belongs to another user";
  if (!(status.st_mode & (S_IWGRP | S_IWOTH))) return NULL;
  const bool is_private = !(status.st_mode & S_IWOTH) && folder->has_private_group &&
                          status.st_gid == folder->private_group && !MayHaveAccessList(descriptor);

  return is_private ? NULL : "other users can write to the folder; chmod go-w mends that";
}

static int Open(const CacheFolder *folder, const char **objection) {
  const int descriptor = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

  *objection = descriptor < 0 ? "the folder cannot be made or opened" : FindRisk(folder, descriptor);
  if (!*objection) return descriptor;
  if (descriptor >= 0) close(descriptor);
  return -1;
}

const char *CacheFolderPrepare(CacheFolder *folder) {
  struct stat status;
  const char *objection;

  if (stat(folder->path, &status)) {
    MakeFolders(folder->path);
  } else if (status.st_mode & S_IWGRP) {
    // The answer may come from a server, so it is asked for only here.
    folder->has_private_group = IsPrivateGroup(status.st_gid);
    folder->private_group     = status.st_gid;
  }
  const int descriptor = Open(folder, &objection);

  if (descriptor >= 0) close(descriptor);
  return objection;
}

int CacheFolderOpen(const CacheFolder *folder) {
  const char *objection;

  return Open(folder, &objection);
}
