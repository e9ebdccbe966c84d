#include "backends/device/runtime/targets.h"

#include <stdlib.h>
#include <string.h>

#define KB(count) ((size_t)(count) << 10)
// The matrix units of these cards round single precision further, so they count only for doubles.
#define IS_DOUBLE (CEED_SCALAR_TYPE == CEED_SCALAR_FP64)

static const struct {
  const char  *name;
  DeviceLimits limits;
} targets[] = {
    // Multiprocessors, warp; threads, registers and shared memory; matrix cores, blocks can wait, orders blocks.
    {"sm_70", {80, 32, 1024, 2048, 65536, 255, KB(96), KB(96), false, true, false}},          // V100
    {"sm_75", {40, 32, 1024, 1024, 65536, 255, KB(64), KB(64), false, true, false}},          // T4
    {"sm_80", {108, 32, 1024, 2048, 65536, 255, KB(163), KB(164), IS_DOUBLE, true, false}},   // A100
    {"sm_86", {84, 32, 1024, 1536, 65536, 255, KB(99), KB(100), false, true, false}},         // A40
    {"sm_89", {142, 32, 1024, 1536, 65536, 255, KB(99), KB(100), false, true, false}},        // L40
    {"sm_90", {132, 32, 1024, 2048, 65536, 255, KB(227), KB(228), IS_DOUBLE, true, true}},    // H100
    {"sm_100", {148, 32, 1024, 2048, 65536, 255, KB(227), KB(228), IS_DOUBLE, true, false}},  // B200
    {"gfx908", {120, 64, 1024, 2560, 65536, 256, KB(64), KB(64), false, false, false}},       // MI100
    {"gfx90a", {110, 64, 1024, 2048, 131072, 256, KB(64), KB(64), false, false, false}},      // One die of an MI250X
    {"gfx942", {304, 64, 1024, 2048, 131072, 256, KB(64), KB(64), false, false, false}},      // MI300X
    {"gfx950", {256, 64, 1024, 2048, 131072, 256, KB(160), KB(160), false, false, false}},    // MI355X
    // On RDNA, HIP's multiprocessor is a pair of compute units.
    {"gfx1030", {30, 32, 1024, 2048, 131072, 256, KB(64), KB(128), false, false, false}},  // W6800
    {"gfx1100", {48, 32, 1024, 2048, 196608, 256, KB(64), KB(128), false, false, false}},  // W7900
};

const DeviceLimits *TargetLimits(const char *target) {
  const size_t length = strcspn(target, ":");

  for (int i = 0; i < COUNT_OF(targets); i++) {
    if (strlen(targets[i].name) == length && !strncmp(targets[i].name, target, length)) return &targets[i].limits;
  }
  return NULL;
}

// AMD's names are hexadecimal numbers, in the order of their generations.
const DeviceLimits *NearestAmdLimits(const char *architecture) {
  const DeviceLimits *known  = TargetLimits(architecture);
  const long          number = strtol(architecture + strcspn(architecture, "0123456789"), NULL, 16);

  // Of the RDNA cards, only the largest have more registers than gfx1030.
  return known ? known : TargetLimits(number >= 0x1000 ? "gfx1030" : number >= 0x940 ? "gfx942" : "gfx908");
}

void AppendTargets(Text *text, const char *prefix) {
  const char *separator = "";

  for (int i = 0; i < COUNT_OF(targets); i++) {
    if (strncmp(targets[i].name, prefix, strlen(prefix))) continue;
    TextAppend(text, "%s%s", separator, targets[i].name);
    separator = ", ";
  }
}
