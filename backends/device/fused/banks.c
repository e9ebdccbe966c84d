#include "backends/device/fused/banks.h"

#include <string.h>

#include "core/memory.h"

enum { SAMPLED_THREADS = 8 * NUM_BANKS };

// Returns the place that `digits` stands for, and moves on to the next.
static unsigned Step(const Walk *walk, int digits[4]) {
  unsigned place = 0;

  for (int i = 0; i < 4; i++) place += digits[i] * walk->strides[i];
  for (int i = 0; i < 4 && ++digits[i] == walk->counts[i]; i++) digits[i] = 0;
  return place;
}

// Lines are sorted by bank and dealt round-robin to groups of NUM_BANKS threads, so a bank conflicts only if it has
// more lines than there are groups. The last group may be short, and gets no more once it is full.
void DealPlaces(Walk walk, uint16_t *starts) {
  const int count    = NumPlaces(walk);
  int       position = 0;

  for (unsigned bank = 0; bank < NUM_BANKS; bank++) {
    for (int i = 0, digits[4] = {0}; i < count; i++) {
      const unsigned place = Step(&walk, digits);

      if (place % NUM_BANKS != bank) continue;
      starts[position] = (uint16_t)place;
      position         = position + NUM_BANKS < count ? position + NUM_BANKS : position % NUM_BANKS + 1;
    }
  }
}

double CyclesInOrder(Walk walk) {
  const int num_sampled = (int)SizeMin(NumPlaces(walk), SAMPLED_THREADS);
  int       cycles = 0, digits[4] = {0};

  for (int first = 0; first < num_sampled; first += NUM_BANKS) {
    int loads[NUM_BANKS] = {0}, worst = 0;

    for (int i = first; i < first + NUM_BANKS && i < num_sampled; i++)
      worst = (int)SizeMax(worst, ++loads[Step(&walk, digits) % NUM_BANKS]);
    cycles += worst;
  }
  return (double)cycles * NumPlaces(walk) / num_sampled;
}

// Each line by which a bank exceeds the number of groups costs one more cycle.
double CyclesWhenDealt(Walk walk) {
  const int num_groups       = (int)DivideUp(NumPlaces(walk), NUM_BANKS);
  int       loads[NUM_BANKS] = {1}, excess = 0, worst = 0;

  for (int i = 0; i < 4; i++) {
    int next[NUM_BANKS] = {0};

    for (int j = 0; j < walk.counts[i] && j < NUM_BANKS; j++) {
      const int repeats = (int)DivideUp(walk.counts[i] - j, NUM_BANKS);

      for (unsigned bank = 0; bank < NUM_BANKS; bank++)
        next[(bank + j * walk.strides[i]) % NUM_BANKS] += repeats * loads[bank];
    }
    memcpy(loads, next, sizeof loads);
  }
  for (int bank = 0; bank < NUM_BANKS; bank++) {
    excess += (int)SizeMax(loads[bank] - num_groups, 0);
    worst = (int)SizeMax(worst, loads[bank]);
  }
  return (double)SizeMax(worst, num_groups + SizeMin(excess, num_groups));
}
