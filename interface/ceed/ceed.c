// Making, describing and destroying a context.

#include <ceed/sumac.h>
#include <string.h>

#include "backends/registry.h"
#include "interface/ceed/error.h"
#include "interface/ceed/jit.h"
#include "interface/ceed/resource.h"
#include "interface/ceed/timed_backend.h"
#include "interface/ceed/work_vectors.h"
#include "interface/object.h"

static CeedMemType PreferredMemType(Ceed ceed) { return ceed->lends_device_memory ? CEED_MEM_DEVICE : CEED_MEM_HOST; }

static int View(CeedObject object, FILE *stream) {
  Ceed ceed = (Ceed)object;

  ViewLine(ceed, stream, "Ceed");
  ViewLine(ceed, stream, "  Ceed Resource: %s", ceed->resource->name);
  ViewLine(ceed, stream, "  Preferred MemType: %s", CeedMemTypes[PreferredMemType(ceed)]);
  return CEED_ERROR_SUCCESS;
}

static int CheckRelease(CeedObject object) { return JitSettingsCheckRelease((Ceed)object); }

static int Clear(CeedObject object) {
  Ceed ceed = (Ceed)object;

  WorkVectorsClear(ceed);
  TimedBackendRemove(ceed);
  if (ceed->backend && ceed->backend->close) ceed->backend->close(ceed);
  JitSettingsClear(ceed);
  return CEED_ERROR_SUCCESS;
}

static const ObjectType ceed_type = {
    .name = "Ceed", .size = sizeof(struct Ceed_private), .view = View, .check_release = CheckRelease, .clear = Clear};

// The handler of a context that is still opening. CeedInit raises the text later, with its own additions.
static int KeepText(Ceed ceed, const char *file, int line, const char *function, int code, const char *format,
                    va_list *args) {
  vsnprintf(ceed->error_message, sizeof ceed->error_message, format, *args);
  return code;
}

// Opens the backend without raising errors. After a failure, `ceed->error_message` has the cause.
static int Open(Ceed ceed, const Resource *resource, const Settings *settings) {
  ceed->error_handler = KeepText;
  ceed->resource      = resource;
  ceed->settings      = *settings;
  CEED_CALL(JitSettingsCreate(ceed));
  ceed->backend       = resource->backend;
  ceed->device_memory = &ceed->backend->memory;
  if (ceed->backend->open) CEED_CALL(ceed->backend->open(ceed));
  return TimedBackendInstall(ceed);
}

// The trial context is on the stack, so that reporting one error cannot raise another.
static bool CanOpen(const Resource *resource) {
  struct Ceed_private trial = {.object = {.type = &ceed_type, .ceed = &trial, .num_references = 1}};
  const int           err   = Open(&trial, resource, &(Settings){.device_id = -1, .platform_id = -1});

  ObjectClear(&trial);
  return !err;
}

// Names one resource for each backend or driver that opens here. Trying them takes time, so it is done only for a
// message that will be shown: a program that falls back from one resource to another does not pay.
static void ListWorkingResources(Text *text) {
  const CeedErrorHandler handler  = DefaultErrorHandler();
  const Resource        *previous = NULL;

  if (handler == CeedErrorReturn || handler == CeedErrorStore) return;
  TextAppend(text, "\nResources that work here:");
  for (const Resource *resource = resources; resource < resources + num_resources; previous = resource++) {
    const bool is_alias = previous && previous->backend == resource->backend && previous->driver == resource->driver;

    if (is_alias || !resource->backend || !CanOpen(resource)) continue;
    TextAppend(text, " %.*s", (int)(strrchr(resource->name, '/') - resource->name), resource->name);
  }
  TextAppend(text, "\nThe resource \"help\" lists every name.");
}

static const char *ConsumeHelp(const char *resource) {
  const bool has_prefix = !strncmp(resource, "help:", strlen("help:"));

  if (has_prefix || !strcmp(resource, "help")) ResourcePrintHelp();
  return has_prefix ? resource + strlen("help:") : resource;
}

static int RaiseReason(int code, Text *reason) {
  RaiseError(NULL, __FILE__, __LINE__, code, "%s",
             reason->length ? reason->data : "Out of host memory while explaining why the resource does not open");
  TextFree(reason);
  return code;
}

static int Init(const char *resource, Ceed *ceed) {
  CEED_REQUIRE_POINTER(NULL, ceed);
  *ceed = NULL;
  CEED_REQUIRE(NULL, resource, CEED_ERROR_MAJOR, "resource is NULL; it must be a name such as /cpu/self");
  const Resource *match;
  Settings        settings;
  Text            reason = {0};
  Ceed            fresh;
  int             err = ResourceParse(ConsumeHelp(resource), &match, &settings, &reason);

  if (err) {
    if (!match) ListWorkingResources(&reason);
    return RaiseReason(err, &reason);
  }
  CEED_CALL(ObjectCreate(NULL, &ceed_type, &fresh));
  fresh->is_debug = CeedDebugFlagEnv();
  err             = Open(fresh, match, &settings);
  if (err) {
    TextAppend(&reason, "Cannot open %s: %s", resource, fresh->error_message);
    ObjectRelease(fresh);
    ListWorkingResources(&reason);
    return RaiseReason(err, &reason);
  }
  fresh->error_handler = DefaultErrorHandler();
  ForgetError(fresh);
  CeedDebug(fresh, "CeedInit: %s is %s", resource, match->name);
  *ceed = fresh;
  return CEED_ERROR_SUCCESS;
}

int CeedInit(const char *resource, Ceed *ceed) {
  CEED_ENTER_FUNCTION();
  return Init(resource, ceed);
}

int SumacInitWithHandler(const char *resource, CeedErrorHandler handler, Ceed *ceed) {
  CEED_ENTER_FUNCTION();
  CEED_REQUIRE_POINTER(NULL, handler);
  opening_handler = handler;
  const int err   = Init(resource, ceed);

  opening_handler = NULL;
  return err;
}

int CeedReference(Ceed ceed) {
  CEED_ENTER(ceed);
  ObjectRetain(ceed);
  return CEED_ERROR_SUCCESS;
}

int CeedReferenceCopy(Ceed ceed, Ceed *ceed_copy) {
  CEED_ENTER(ceed);
  return ObjectAssign(ceed, ceed_copy);
}

int SumacGetDeviceName(Ceed ceed, const char **name) {
  CEED_ENTER(ceed);
  CEED_RETURN_VALUE(ceed, name, ceed->device_name ? ceed->device_name : "host");
}

int SumacGetDeviceId(Ceed ceed, int *device_id) {
  CEED_ENTER(ceed);
  CEED_RETURN_VALUE(ceed, device_id, ceed->device_name ? ceed->device_id : -1);
}

int SumacSynchronize(Ceed ceed) {
  CEED_ENTER(ceed);
  return ceed->device_memory->wait ? ceed->device_memory->wait(ceed) : CEED_ERROR_SUCCESS;
}

int CeedGetParent(Ceed ceed, Ceed *parent) {
  CEED_ENTER(ceed);
  CEED_RETURN_VALUE(ceed, parent, ObjectRetain(ceed));
}

int CeedDestroy(Ceed *ceed) {
  CEED_ENTER_FUNCTION();
  return ObjectDestroy(ceed);
}

int CeedGetResource(Ceed ceed, const char **resource) {
  CEED_ENTER(ceed);
  CEED_RETURN_VALUE(ceed, resource, ceed->resource->name);
}

int CeedGetPreferredMemType(Ceed ceed, CeedMemType *type) {
  CEED_ENTER(ceed);
  CEED_RETURN_VALUE(ceed, type, PreferredMemType(ceed));
}

int CeedIsDeterministic(Ceed ceed, bool *is_deterministic) {
  CEED_ENTER(ceed);
  CEED_RETURN_VALUE(ceed, is_deterministic, ceed->resource->is_deterministic);
}

int CeedSetStream(Ceed ceed, void *handle) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, handle);
  CEED_REQUIRE(ceed, ceed->backend->set_stream, CEED_ERROR_UNSUPPORTED, "%s has no stream to set",
               ceed->resource->name);
  return ceed->backend->set_stream(ceed, handle);
}

int CeedSetNumViewTabs(Ceed ceed, CeedInt num_tabs) {
  CEED_ENTER(ceed);
  return ObjectSetNumTabs(ceed, num_tabs);
}

int CeedGetNumViewTabs(Ceed ceed, CeedInt *num_tabs) {
  CEED_ENTER(ceed);
  return ObjectGetNumTabs(ceed, num_tabs);
}

int CeedView(Ceed ceed, FILE *stream) {
  CEED_ENTER(ceed);
  return ObjectView(ceed, stream);
}
