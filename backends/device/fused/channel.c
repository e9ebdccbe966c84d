#include "backends/device/fused/channel.h"

static bool HasNodes(const Field *field) { return field->mode != CEED_EVAL_NONE && field->mode != CEED_EVAL_WEIGHT; }

static const Field **PlaceOf(Channel *channel, const Field *field) {
  return HasNodes(field) && field->mode != CEED_EVAL_INTERP ? &channel->derivative : &channel->values;
}

static Channel *ChannelFor(Channels *channels, const Field *field, int first_number) {
  for (Channel *channel = channels->items; channel < channels->items + channels->count && HasNodes(field); channel++) {
    const bool is_same =
        channel->vector == field->vector && channel->rstr == field->rstr && channel->basis == field->basis;

    if (is_same && !*PlaceOf(channel, field)) return channel;
  }
  channels->items[channels->count] = (Channel){.rstr   = field->rstr,
                                               .basis  = HasNodes(field) ? field->basis : NULL,
                                               .vector = field->vector,
                                               .number = first_number + channels->count};
  return &channels->items[channels->count++];
}

static void AddFields(Channels *channels, const FieldList *fields, bool with_nodes, int first_number) {
  for (const Field *field = fields->fields; field < fields->fields + fields->num_fields; field++) {
    if (HasNodes(field) == with_nodes) *PlaceOf(ChannelFor(channels, field, first_number), field) = field;
  }
}

int FindChannels(Ceed ceed, const FieldList *fields, int first_number, Channels *channels) {
  CEED_CALL(CEED_NEW(ceed, fields->num_fields, &channels->items));
  AddFields(channels, fields, true, first_number);
  channels->num_with_basis = channels->count;
  AddFields(channels, fields, false, first_number);
  return CEED_ERROR_SUCCESS;
}
