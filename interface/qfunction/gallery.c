#include "interface/qfunction/gallery.h"

#include <string.h>

#include "core/text.h"
#include "gallery/catalog.h"
#include "interface/context/context.h"
#include "interface/context/fields.h"

static int CreateDefaultContext(CeedQFunction qf) {
  CEED_CALL(ContextCreateWithCopy(CeedOf(qf), sizeof(CeedInt), &(CeedInt){1}, &qf->default_context));
  CEED_CALL(ContextRegisterField(qf->default_context, "size", CEED_CONTEXT_FIELD_INT32, 0, 1,
                                 "The number of entries at each point"));
  qf->default_context->state = 0;  // Any other state shows that the user has chosen a size.
  if (qf->gallery->comes_with_context) qf->context = ObjectRetain(qf->default_context);
  return CEED_ERROR_SUCCESS;
}

static int AddGalleryFields(CeedQFunction qf) {
  const GalleryEntry *entry  = qf->gallery;
  const GalleryField *output = &entry->fields[entry->num_inputs];

  for (const GalleryField *input = entry->fields; input < output; input++) {
    CEED_CALL(QFunctionAddInput(qf, input->name, input->size, input->mode));
  }
  return QFunctionAddOutput(qf, output->name, output->size, output->mode);
}

static int RaiseUnknownName(Ceed ceed, const char *name) {
  Text known = {0};

  for (int i = 0; i < gallery_size; i++) TextAppend(&known, "%s\"%s\"", i ? ", " : "", gallery_catalog[i].name);
  const int err = CEED_RAISE(ceed, CEED_ERROR_UNSUPPORTED,
                             "name is \"%s\"; it must name a gallery QFunction exactly: %s", name, TextString(&known));

  TextFree(&known);
  return err;
}

int QFunctionCreateByName(Ceed ceed, const char *name, CeedQFunction *qf) {
  CEED_REQUIRE(ceed, name, CEED_ERROR_INCOMPLETE, "name is NULL; it must name a gallery QFunction");
  const GalleryEntry *entry = GalleryFind(name);
  int                 err   = CEED_ERROR_SUCCESS;
  CeedQFunction       fresh;

  if (!entry) return RaiseUnknownName(ceed, name);
  CEED_CALL(QFunctionCreate(ceed, 1, entry->function, entry->locator, &fresh));
  fresh->gallery      = entry;
  fresh->source.kind  = SOURCE_EMBEDDED;
  fresh->gallery_name = entry->name;
  fresh->flops        = entry->flops;
  if (entry->fields[0].name) CEED_TRY(AddGalleryFields(fresh));
  if (entry->is_sized_by_context[0]) CEED_TRY(CreateDefaultContext(fresh));
  *qf   = fresh;
  fresh = NULL;
done:
  ObjectRelease(fresh);
  return err;
}

static int ReadSize(CeedQFunction qf, CeedInt *size) {
  CeedQFunctionContext ctx = QFunctionRunContext(qf);
  const void          *data;

  CEED_REQUIRE(CeedOf(qf), ctx->data.bytes >= sizeof *size, CEED_ERROR_DIMENSION,
               "The context of QFunction \"%s\" has %zu bytes; it must start with a CeedInt", qf->gallery_name,
               ctx->data.bytes);
  CEED_CALL(MirrorAccess(&ctx->data, CEED_MEM_HOST, ACCESS_READ, &data));
  memcpy(size, data, sizeof *size);
  return CEED_ERROR_SUCCESS;
}

int GalleryCheckFields(CeedQFunction qf) {
  const GalleryEntry *entry = qf->gallery;
  CeedInt             size;

  CEED_REQUIRE(CeedOf(qf), qf->num_inputs >= entry->num_inputs && qf->num_outputs >= 1, CEED_ERROR_INCOMPLETE,
               "QFunction \"%s\" has %d inputs and %d outputs; it needs %d and 1", entry->name, qf->num_inputs,
               qf->num_outputs, entry->num_inputs);
  if (!qf->default_context) return CEED_ERROR_SUCCESS;
  CEED_CALL(ReadSize(qf, &size));
  for (int i = 0; i <= entry->num_inputs; i++) {
    CeedQFunctionField field = i < entry->num_inputs ? qf->inputs[i] : qf->outputs[0];

    CEED_REQUIRE(CeedOf(qf), !entry->is_sized_by_context[i] || (size > 0 && size <= field->size), CEED_ERROR_DIMENSION,
                 "QFunction \"%s\" works on %d entries at a point; that must be from 1 to the size %d of field \"%s\"",
                 entry->name, size, field->size, field->name);
  }
  return CEED_ERROR_SUCCESS;
}

int CeedQFunctionRegisterAll(void) { return CEED_ERROR_SUCCESS; }

int CeedQFunctionCreateInteriorByName(Ceed ceed, const char *name, CeedQFunction *qf) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, qf);
  return QFunctionCreateByName(ceed, name, qf);
}

int CeedQFunctionCreateIdentity(Ceed ceed, CeedInt size, CeedEvalMode in_mode, CeedEvalMode out_mode,
                                CeedQFunction *qf) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, qf);
  int           err = CEED_ERROR_SUCCESS;
  CeedQFunction fresh;

  CEED_CALL(QFunctionCreateByName(ceed, "Identity", &fresh));
  CEED_TRY(QFunctionAddInput(fresh, "input", size, in_mode));
  CEED_TRY(QFunctionAddOutput(fresh, "output", size, out_mode));
  fresh->is_identity = true;
  *qf                = fresh;
  fresh              = NULL;
done:
  ObjectRelease(fresh);
  return err;
}
