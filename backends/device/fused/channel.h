// A channel is one vector as seen through one restriction and one basis. The fields that take its values and its
// derivative share one gather, or one scatter, and the contractions that the two have in common.
#pragma once

#include "backends/device/restriction.h"

typedef struct {
  const Field        *values, *derivative;  // One may be NULL. A field with no nodes to contract is `values`, alone.
  CeedElemRestriction rstr;                 // NULL for weights.
  CeedBasis           basis;                // NULL unless there are nodes to contract.
  int                 vector;
  int                 number;       // Names it in the kernel; unique over inputs and outputs.
  int                 rstr_number;  // Likewise for the restriction.
} Channel;

typedef struct {
  Channel *items;
  int      count;
  int      num_with_basis;  // These come first.
} Channels;

// The caller frees `channels->items`.
int FindChannels(Ceed ceed, const FieldList *fields, int first_number, Channels *channels);

// The values that the channel has at a point.
static inline CeedInt ChannelSize(const Channel *channel) {
  return (channel->values ? channel->values->size : 0) + (channel->derivative ? channel->derivative->size : 0);
}

// Whether a column evaluates this input point by point, because its few nodes take fewer registers than its values.
static inline bool IsEvaluatedLate(const Channel *channel, int column_length) {
  const Field *field = channel->values ? channel->values : channel->derivative;

  // An active input's registers are needed for the outputs anyway.
  return channel->basis->P < column_length && channel->basis->P <= 3 &&
         (!field->is_active || 2 * channel->basis->P <= column_length);
}
