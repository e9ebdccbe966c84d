// A block of bytes that may live on the host, on the device or on both. Vectors, QFunction contexts and index arrays
// all keep their data in a mirror, so this is the only code that knows when to copy between the two sides.
// Where one array serves as both, the host waits for the device before each access, and before either side lets go.
#pragma once

#include "core/interleaving.h"

typedef enum {
  ACCESS_READ,    // Brings the side up to date.
  ACCESS_UPDATE,  // Brings the side up to date, and invalidates the other.
  ACCESS_WRITE,   // Copies nothing, and invalidates the other.
} Access;

typedef struct {
  void *data;  // On the device the pointer may be a handle, which allows no pointer arithmetic.
  bool  is_borrowed, is_valid;
} MirrorSide;

// `(Mirror){.ceed = ceed, .bytes = bytes}` has no storage and no valid data. To resize a mirror, clear it first.
typedef struct {
  Ceed         ceed;  // Not counted: the mirror's owner keeps it alive.
  size_t       bytes;
  MirrorSide   sides[2];      // By CeedMemType.
  void        *lent_back[2];  // Owned storage that the caller handed back with CEED_USE_POINTER; freed with the mirror.
  Interleaving interleaving;  // The order of the host side, if it has any batches.
  CeedScalar  *spare;         // Room for one of those, so that putting the values back cannot fail.
} Mirror;

static inline bool MirrorIsValid(const Mirror *mirror) {
  return mirror->sides[CEED_MEM_HOST].is_valid || mirror->sides[CEED_MEM_DEVICE].is_valid;
}

static inline bool MirrorIsBorrowed(const Mirror *mirror) {
  return mirror->sides[CEED_MEM_HOST].is_borrowed || mirror->sides[CEED_MEM_DEVICE].is_borrowed;
}

// Whether any storage of `a` overlaps any of `b`. Then `shared`, which may be NULL, gets the side of each that does.
bool MirrorsOverlap(const Mirror *a, const Mirror *b, CeedMemType shared[2]);

// Leaves two mirrors that overlap with their values only in the memory that they share. Calls before and after a
// write to one mirror let the other see the result.
int MirrorsReconcile(Mirror *a, Mirror *b);

// Allocates storage for a side that has none, without changing any values or making them valid.
int MirrorReserve(Mirror *mirror, CeedMemType side);

// Stores one side's storage in the pointer at `address`, which may be NULL. Storage is allocated when first needed;
// an empty mirror has none. The caller checks that there is valid data to read. A failure changes nothing.
int MirrorAccess(Mirror *mirror, CeedMemType side, Access access, void *address);

// Brings valid scalars, in host storage that nobody else has seen, into a layout, and stores the storage at `address`.
// Any other access puts them back in order first.
int MirrorInterleave(Mirror *mirror, Interleaving layout, void *address);

// Uses a mirror, which may be zeroed, as storage of at least `bytes` on one side. Its contents are then undefined.
int MirrorAsScratch(Mirror *mirror, Ceed ceed, CeedMemType side, size_t bytes, void *address);

// Makes `side` the only valid one, with the contents of `data`. A copy goes into the side's present storage, even if
// that is borrowed. Copying NULL writes nothing, except zeros to new host storage; lending NULL leaves no valid data.
int MirrorSet(Mirror *mirror, CeedMemType side, CeedCopyMode copy_mode, void *data);

// Ends the loan of the borrowed `side`: brings it up to date, stores it at `address` unless that is NULL, forgets it.
int MirrorTake(Mirror *mirror, CeedMemType side, void *address);

// Frees owned storage, and leaves no valid data. Accepts a zeroed mirror.
void MirrorClear(Mirror *mirror);
