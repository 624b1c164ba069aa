/* Run it with STRAKE_POLICY=auto:compile=never to be sure that it needs no compiler. */
#include "../example.h"
#include "step.h"

enum { PARTICLES = 300000 };

static particle particles[PARTICLES];

int main(void) {
  /* Multiples of 1/4, so that the check below is exact however the compiler rounds. */
  for (size_t i = 0; i < PARTICLES; i++)
    particles[i] = (particle){(float)(int)(4000 * random_fraction()) / 4, (float)(i % 40)};
  strake_policy *policy = open_policy();
  particle *moving = upload(policy, particles, sizeof particles);

  /* Ever fewer particles, from ever later addresses. */
  for (size_t first = 0, n = PARTICLES; n > 0; first++, n /= 7) {
    float highest, expected = -1e9F;
    check(step(policy, moving + first, n, 0.25F, &highest));
    for (particle *p = particles + first; p < particles + first + n; p++) {
      *p = fall(*p, 0.25F);
      if (p->height > expected) expected = p->height;
    }
    require(highest == expected, "wrong height");
    printf("%s: the highest of %zu is at %g\n", strake_policy_backend(policy), n, highest);
  }
  check(strake_free(policy, moving));
  strake_policy_close(policy);
  return 0;
}
