/* Stream compaction: the readings above a threshold, and where each was. */
#include "example.h"

enum { READINGS = 1000000 };

static float readings[READINGS], peaks[READINGS];
static uint32_t places[READINGS];

static const char source[] = STRAKE_SOURCE(
    bool is_peak(float reading, uint32_t i, float threshold) { return reading > threshold; }

    void note(float reading, uint32_t i, float threshold, float *peak, uint32_t *place) {
      *peak = reading;
      *place = i;
    });

int main(void) {
  const float threshold = 0.9F;
  for (size_t i = 0; i < READINGS; i++) readings[i] = random_fraction();
  strake_policy *policy = open_policy();
  float *data = upload(policy, readings, sizeof readings);
  uint32_t *policy_places = allocate(policy, sizeof places);

  /* The peaks overwrite the first readings. */
  uint64_t count;
  check(strake_copy_if(
      policy,
      &(strake_copy_if_args){.n = READINGS,
                             .source = source,
                             .when = "is_peak",
                             .fn = "note",
                             .in = {STRAKE_ARRAY(data), strake_index(), STRAKE_VALUE(threshold)},
                             .out = {STRAKE_ARRAY(data), STRAKE_ARRAY(policy_places)},
                             .count = STRAKE_RESULT(count)}));
  take_back(policy, peaks, data, count * sizeof *peaks);
  take_back(policy, places, policy_places, count * sizeof *places);

  size_t found = 0;
  for (size_t i = 0; i < READINGS; i++) {
    if (readings[i] <= threshold) continue;
    require(peaks[found] == readings[i] && places[found] == i, "wrong peak");
    found++;
  }
  require(count == found, "wrong count");
  printf("%s: kept %zu of %d readings\n", strake_policy_backend(policy), found, READINGS);
  strake_policy_close(policy);
  return 0;
}
