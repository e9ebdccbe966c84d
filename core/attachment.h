// Finds and adds an object's attachments. Its list only grows, and each entry is complete before other threads can see
// it, so no lock is needed. Two threads may attach equal data; later calls find either.
#pragma once

#include "core/handle.h"

// The first attachment from `attachment` on that is of the kind of `destroy`, or NULL.
static inline void *AttachmentFrom(Attachment *attachment, AttachmentDestroy destroy) {
  while (attachment && attachment->destroy != destroy) attachment = attachment->next;
  return attachment;
}

static inline void *AttachmentFirst(void *handle, AttachmentDestroy destroy) {
  return AttachmentFrom(__atomic_load_n(&((CeedObject)handle)->attachments, __ATOMIC_ACQUIRE), destroy);
}

static inline void *AttachmentNext(const Attachment *attachment) {
  return AttachmentFrom(attachment->next, attachment->destroy);
}

static inline void AttachmentPublish(void *handle, Attachment *attachment, AttachmentDestroy destroy) {
  Attachment **head = &((CeedObject)handle)->attachments;

  *attachment = (Attachment){destroy, __atomic_load_n(head, __ATOMIC_RELAXED)};
  while (!__atomic_compare_exchange_n(head, &attachment->next, attachment, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
  }
}
