/* An exponential moving average, y[i] = (1 - alpha) y[i - 1] + alpha x[i]. Each step is an affine
 * map of y, and composing maps is associative, so the recurrence is a scan. */
#include <math.h>

#include "example.h"

enum { SAMPLES = 1000000 };

static float samples[SAMPLES], averages[SAMPLES];

typedef struct affine {
  float scale, shift;
} affine;

static const char source[] = STRAKE_SOURCE(
    typedef struct { float scale, shift; } affine;

    affine step(float x, float alpha) {
      return (affine){1 - alpha, alpha * x};
    }

    affine compose(affine f, affine g) {
      return (affine){f.scale * g.scale, f.shift * g.scale + g.shift};
    }

    float at_zero(affine f, float x, float alpha) { return f.shift; });

int main(void) {
  const float alpha = 0x1p-6F;
  for (size_t i = 0; i < SAMPLES; i++) samples[i] = sinf((float)i / 5000) + random_fraction();
  strake_policy *policy = open_policy();
  float *data = upload(policy, samples, sizeof samples);

  /* The maps are never stored: `map` makes them, and `finish` applies them to y = 0. */
  check(strake_scan(policy, &(strake_scan_args){.n = SAMPLES,
                                                .source = source,
                                                .map = "step",
                                                .op = "compose",
                                                .finish = "at_zero",
                                                .accumulator = STRAKE_TYPE(affine),
                                                .in = {STRAKE_ARRAY(data), STRAKE_VALUE(alpha)},
                                                .out = STRAKE_ARRAY(data)}));
  take_back(policy, averages, data, sizeof averages);

  double average = 0;
  for (size_t i = 0; i < SAMPLES; i++) {
    average += alpha * (samples[i] - average);
    require(fabs(averages[i] - average) < 1e-5, "wrong average");
  }
  printf("%s: the last average is %.9g\n", strake_policy_backend(policy), averages[SAMPLES - 1]);
  strake_policy_close(policy);
  return 0;
}
