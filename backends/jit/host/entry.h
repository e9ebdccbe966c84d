// A compilation's product as an entry of the kernel cache. The key covers the gathered sources; the entry itself names
// the headers that the compiler found, and is stale once one of them has changed.
#pragma once

#include "backends/jit/cache.h"
#include "backends/jit/host/compiler.h"

void StoreProduct(const Cache *cache, Digest key, const Product *product);

// Fills in the `code` of a zeroed product. False on a miss.
bool FetchProduct(const Cache *cache, Digest key, Product *product);
